-- The server's log level and its stderr.
local harness = require('harness')

local function load_config()
  return dofile(vim.env.MIRLS_ROOT .. '/neovim/lsp/mirls.lua')
end

harness.run_test('no --log is passed by default', function()
  harness.assert_equal(load_config().cmd, { 'mirls', 'server' })
end)

harness.run_test('log shows the stderr of a server started with g:mirls_log_level', function()
  vim.g.mirls_log_level = 'verbose'
  local cmd = load_config().cmd
  vim.g.mirls_log_level = nil
  cmd[1] = vim.env.MIRLS_ROOT .. '/tests/editors/log-arguments'
  -- The log persists between runs, so a unique argument identifies this run's line.
  local run_id = tostring(vim.uv.hrtime())
  table.insert(cmd, run_id)
  vim.lsp.start({ name = 'mirls-log', cmd = cmd, cmd_env = { MIRLS_SERVER = 'mirls' } }, { attach = false })
  harness.wait_for_text(function()
    vim.cmd('silent! %bwipeout!')
    vim.cmd('silent Mirls log')
    return harness.get_buffer_text()
  end, ('received arguments: server --log=verbose %s.'):format(run_id))
end)
