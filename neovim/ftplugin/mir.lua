if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = true

vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.comments = ':;,:#'
vim.opt_local.iskeyword:append({ '%', '$' })

--- A comment starts with ';' in a body and in the IR, and with '#' in the YAML around them.
local function update_commentstring()
  local top_level_line_number = vim.fn.search([[^[^ \t#]\%<]] .. vim.fn.line('.') .. 'l', 'bnW')
  local in_block_scalar = not vim.fn.getline('.'):find('^%S')
    and vim.fn.getline(top_level_line_number):find('^[%w-]+:?%s*|')
  vim.bo.commentstring = in_block_scalar and '; %s' or '# %s'
end

update_commentstring()
local group = vim.api.nvim_create_augroup('mirls.comments', { clear = false })
vim.api.nvim_create_autocmd('CursorMoved', { group = group, buffer = 0, callback = update_commentstring })

vim.b.undo_ftplugin = 'setlocal expandtab< shiftwidth< comments< commentstring< iskeyword<'
  .. ' | execute "autocmd! mirls.comments * <buffer>"'
