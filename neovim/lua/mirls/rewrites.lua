-- The commands that rewrite or generate MIR.
local server = require('mirls.server')

local M = {}

local function apply_rewrite(buffer, method, unchanged_message)
  local changedtick_at_request = vim.b[buffer].changedtick
  server.send_request(buffer, method, {}, function(response, client)
    if vim.b[buffer].changedtick ~= changedtick_at_request then
      return server.notify_error(
        'the buffer changed during the request, so the edits were not applied; run the command again'
      )
    end
    vim.lsp.util.apply_text_edits(response.edits, buffer, client.offset_encoding)
    if response.notes[1] or not response.edits[1] then
      vim.notify('mirls: ' .. (response.notes[1] and table.concat(response.notes, '\n') or unchanged_message))
    end
  end)
end

function M.update_checks(buffer)
  apply_rewrite(buffer, 'updateChecks', 'the CHECK lines are up to date')
end

function M.simplify(buffer)
  apply_rewrite(buffer, 'simplify', 'there is nothing to simplify')
end

--- A path next to `source_buffer`'s file, that ends in `name` and that no file or buffer has.
local function find_unused_test_path(source_buffer, name, extension)
  local source_path = vim.api.nvim_buf_get_name(source_buffer)
  local source_stem = source_path:find('://') and 'untitled' or vim.fn.fnamemodify(source_path, ':r')
  local stem = source_stem .. '-' .. name:gsub('[^%w_-]', '-')
  local path, suffix = stem .. '.' .. extension, 1
  while vim.uv.fs_stat(path) or vim.fn.bufexists(path) == 1 do
    suffix = suffix + 1
    path = ('%s-%d.%s'):format(stem, suffix, extension)
  end
  return path
end

function M.open_generated_test(source_buffer, name, response)
  vim.cmd.new()
  vim.api.nvim_buf_set_name(0, find_unused_test_path(source_buffer, name, response.language))
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(response.text, '\r?\n', { trimempty = true }))
  vim.bo.filetype = response.language == 'mir' and 'mir' or 'llvm'
  if #response.notes > 0 then
    vim.notify('mirls: ' .. table.concat(response.notes, '\n'))
  end
end

--- Opens the test in a new, unsaved buffer. Prompts for `pass` if it is nil.
function M.make_test(buffer, position, pass)
  if not pass then
    return server.send_request(buffer, 'passes', { position = position, outcomes = true }, function(passes)
      local names, labels = {}, {}
      for index, entry in ipairs(passes) do
        names[index] = entry.name
        labels[entry.name] = entry.outcome == 'unchanged' and entry.name or ('%s (%s)'):format(entry.name, entry.outcome)
      end
      local function format_item(name)
        return labels[name]
      end
      vim.ui.select(names, { prompt = 'The pass to test', format_item = format_item }, function(selected_pass)
        if selected_pass then
          M.make_test(buffer, position, selected_pass)
        end
      end)
    end)
  end
  server.send_request(buffer, 'makeTest', { position = position, pass = pass }, function(response)
    M.open_generated_test(buffer, pass, response)
  end)
end

return M
