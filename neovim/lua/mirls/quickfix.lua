-- Quickfix lists in which <CR> on some entries runs an action, such as opening a diff.
local M = {}

local function run_entry()
  local line_number = vim.fn.line('.')
  local action = vim.fn.getqflist()[line_number].user_data
  if type(action) == 'table' and action.mirls_action then
    action.mirls_action()
  else
    vim.cmd(line_number .. 'cc')
  end
end

--- Returns `entry`, with `action` as what <CR> does on it.
function M.add_action(entry, action)
  return vim.tbl_extend('force', entry, { user_data = { mirls_action = action } })
end

--- Shows only the text of each entry, whose indentation the default format would remove.
local function format_entries(range)
  local entries = vim.fn.getqflist({ id = range.id, items = true }).items
  return vim.tbl_map(function(entry)
    return entry.text
  end, vim.list_slice(entries, range.start_idx, range.end_idx))
end

function M.open(title, entries)
  vim.fn.setqflist({}, ' ', { title = title, items = entries, quickfixtextfunc = format_entries })
  vim.cmd('botright copen')
  vim.keymap.set('n', '<CR>', run_entry, { buffer = true })
end

return M
