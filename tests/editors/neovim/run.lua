package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
vim.o.swapfile = false
vim.o.report = 10000

require('filetype')
require('lsp_features')
require('commands')
require('exploration')
require('log')
require('harness').exit_with_status()
