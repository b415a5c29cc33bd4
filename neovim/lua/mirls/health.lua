local M = {}

local function check_executable(executable, advice)
  if vim.fn.executable(executable) == 0 then
    return vim.health.error(executable .. ' was not found, or is not executable', advice)
  end
  local result = vim.system({ executable, '--version' }, { text = true }):wait(10000)
  if result.code == 0 then
    vim.health.ok(('%s: %s'):format(vim.fn.exepath(executable), result.stdout:match('[^\n]*%d[^\n]*') or ''))
  else
    vim.health.error(
      ('%s --version exited with status %d: %s'):format(executable, result.code, result.stderr or ''),
      advice
    )
  end
end

function M.check()
  vim.health.start('mirls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is required')
  end
  local config = vim.lsp.config.mirls
  if type(config.cmd) == 'table' then
    check_executable(config.cmd[1], "Install mirls on your PATH, or set its 'cmd': see :help mirls-settings")
  end
  local llc = vim.tbl_get(config, 'settings', 'mirls', 'llc')
  if llc and llc ~= '' then
    check_executable(llc, "Build it, or change the 'llc' setting")
  end
  if vim.filetype.match({ filename = 'a.mir' }) ~= 'mir' then
    vim.health.error("*.mir files are not detected as the filetype 'mir'")
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'mirls' })) do
    vim.health.ok(('A server is attached to %d buffer(s)'):format(vim.tbl_count(client.attached_buffers)))
  end
end

return M
