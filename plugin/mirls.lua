-- Lets a Neovim plugin manager install this repository: the plugin is in neovim/.
local plugin_directory = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h') .. '/neovim'
vim.opt.runtimepath:prepend(plugin_directory)
dofile(plugin_directory .. '/plugin/mirls.lua')
