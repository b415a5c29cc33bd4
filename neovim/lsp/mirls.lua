local cmd = { require('mirls.executable').find_server(), 'server' }
if vim.g.mirls_log_level then
  table.insert(cmd, '--log=' .. vim.g.mirls_log_level)
end

---@type vim.lsp.Config
return {
  cmd = cmd,
  filetypes = { 'mir', 'llvm' },
  root_markers = { '.git' },
  -- The server identifies a document by its URI, which is the same for all unnamed buffers.
  root_dir = function(buffer, start_client)
    if vim.api.nvim_buf_get_name(buffer) == '' then
      local extension = vim.bo[buffer].filetype == 'llvm' and 'll' or 'mir'
      vim.api.nvim_buf_set_name(buffer, ('untitled://%d.%s'):format(buffer, extension))
    end
    start_client() -- With no argument, root_markers determine the root.
  end,
  capabilities = {
    experimental = { mirlsCommands = true, mirlsExtraCommands = { 'mirls.reduce', 'mirls.toggleLiveness' } },
  },
  -- Without this, the server first analyzes the initial file with the default settings.
  before_init = function(params, config)
    params.initializationOptions = params.initializationOptions or vim.tbl_get(config, 'settings', 'mirls')
  end,
  commands = {
    ['mirls.runTest'] = function(_, context)
      require('mirls.testing').run(context.bufnr)
    end,
    ['mirls.reduce'] = function(command, context)
      require('mirls.reduce').start(context.bufnr, command.arguments[2])
    end,
    ['mirls.toggleLiveness'] = function(command, context)
      require('mirls.liveness').toggle(context.bufnr, command.arguments[2])
    end,
    ['mirls.showPipeline'] = function(command, context)
      require('mirls.pipeline').show(context.bufnr, command.arguments[2])
    end,
  },
}
