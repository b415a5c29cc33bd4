-- The read-only buffers that show the server's responses.
local M = {}

M.filetypes = { ll = 'llvm', mir = 'mir', asm = 'asm' }

local origins = {}

--- Records the function that `buffer` shows, for :Mirls why.
---@param origin { source_buffer: integer, params: table, lines: table[] }
function M.set_origin(buffer, origin)
  origins[buffer] = origin
end

function M.get_origin(buffer)
  return origins[buffer]
end

function M.set_lines(buffer, lines, filetype)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
  if vim.bo[buffer].filetype ~= filetype then
    vim.bo[buffer].filetype = filetype
  end
end

--- Deletes any existing buffer with the same `name`.
function M.create(name)
  name = 'mirls://' .. name
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(buffer) == name then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = buffer,
    callback = function()
      origins[buffer] = nil
    end,
  })
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, nowait = true })
  return buffer
end

function M.open_right_split(buffer, enter)
  local window = vim.api.nvim_open_win(buffer, enter, { split = 'right' })
  vim.wo[window][0].wrap = false
  return window
end

function M.get_line_texts(output_lines)
  return vim.tbl_map(function(line)
    return line.text
  end, output_lines)
end

return M
