if vim.g.loaded_mirls then
  return
end
vim.g.loaded_mirls = true
if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('mirls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

local function detect_log(_, buffer)
  for _, line in ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, 500, false) or {}) do
    if line:find('*** IR Dump ', 1, true) or line:find('# Machine code for function ', 1, true) then
      return 'mir'
    end
  end
end

vim.filetype.add({
  extension = {
    mir = 'mir', -- LLVM's own Vim runtime files use the same name.
    -- Neovim takes a .ll file for a LifeLines report unless it starts with a comment or a target.
    ll = function(_, buffer)
      local is_report = buffer and vim.fn.getbufoneline(buffer, 1):find('^%s*/%*')
      return is_report and 'lifelines' or 'llvm'
    end,
  },
  pattern = { ['.*%.log'] = detect_log, ['.*%.txt'] = detect_log },
})

vim.api.nvim_create_user_command('Mirls', function(invocation)
  require('mirls.commands').run(invocation.fargs)
end, {
  nargs = '+',
  desc = 'Explore, test and rewrite LLVM Machine IR',
  complete = function(prefix, command_line, column)
    return require('mirls.commands').complete(prefix, command_line:sub(1, column))
  end,
})

if vim.g.mirls_enable ~= false and vim.g.mirls_enable ~= 0 then
  vim.lsp.enable('mirls')
end
