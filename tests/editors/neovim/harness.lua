-- Helpers for the Neovim tests, which run in tests/editors/workspace and write only temporary files.
local M = {}

local timeout_ms = 60000
local failure_count = 0
local messages = {}

---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  table.insert(messages, message)
end

---@diagnostic disable-next-line: duplicate-set-field
vim.api.nvim_echo = function(chunks)
  table.insert(messages, chunks[1][1])
end

function M.get_messages()
  return table.concat(messages, '\n')
end

function M.get_buffer_text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

function M.assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

--- Waits until the result of `get_text` contains the literal string `expected`.
function M.wait_for_text(get_text, expected)
  local is_found = vim.wait(timeout_ms, function()
    return tostring(get_text()):find(expected, 1, true) ~= nil
  end, 50)
  assert(is_found, ('expected %q in:\n%s\nmessages: %s'):format(expected, get_text(), M.get_messages()))
end

--- Also fires CursorMoved, which Neovim does not do while a script runs.
function M.move_cursor(line, column)
  vim.api.nvim_win_set_cursor(0, { line, (column or 1) - 1 })
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
end

--- Waits until the server is attached to the current buffer.
function M.wait_for_client()
  M.wait_for_text(function()
    return #vim.lsp.get_clients({ name = 'mirls', bufnr = 0 })
  end, '1')
end

function M.open_file(file, line, column)
  vim.cmd.edit(file)
  M.wait_for_client()
  M.move_cursor(line, column)
end

function M.get_quickfix_text()
  local rows = vim.tbl_map(function(entry)
    return entry.lnum .. ' ' .. entry.text
  end, vim.fn.getqflist())
  return table.concat(rows, '\n')
end

function M.run_test(name, test_function)
  local passed, traceback = xpcall(test_function, debug.traceback)
  io.stdout:write(passed and 'ok   ' or 'FAIL ', name, '\n', passed and '' or traceback .. '\n')
  failure_count = failure_count + (passed and 0 or 1)
  vim.cmd('silent! tabonly! | silent! %bwipeout!')
  vim.fn.setqflist({}, 'f')
  messages = {}
end

function M.exit_with_status()
  vim.cmd(failure_count == 0 and 'qall!' or 'cquit!')
end

return M
