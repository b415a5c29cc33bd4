local M = {}

--- Returns the mirls on PATH, or else build/bin/mirls in this plugin's checkout.
function M.find_server()
  local checkout_directory = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h')
  local built_executable = checkout_directory .. '/build/bin/mirls'
  return vim.fn.executable('mirls') == 0 and vim.fn.executable(built_executable) == 1 and built_executable or 'mirls'
end

return M
