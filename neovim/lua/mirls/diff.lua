-- Shows two texts in diff mode, in a tab page of their own.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

--- Each side has `title`, `lines` (strings) and `language`. Returns the two buffers; the second is current.
function M.open(before, after)
  local buffers = {}
  for name, side in pairs({ before = before, after = after }) do
    buffers[name] = scratch.create(name .. '/' .. side.title)
    scratch.set_lines(buffers[name], side.lines, scratch.filetypes[side.language])
    vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = buffers[name], nowait = true })
  end
  vim.cmd('tab sbuffer ' .. buffers.before)
  vim.cmd.diffthis()
  scratch.open_right_split(buffers.after, true)
  vim.cmd.diffthis()
  return buffers.before, buffers.after
end

--- Requests and opens the diff of the pipeline step `step_id`, at the first line that `is_target` accepts.
function M.open_step(source_buffer, function_params, step_id, is_target)
  local params = vim.tbl_extend('force', function_params, { step = step_id })
  server.send_request(source_buffer, 'pipelineStep', params, function(response)
    if not response.before then
      return server.notify_error(response.error or 'the first step has no diff')
    end
    local function to_side(step)
      local title = ('%s() %s'):format(response['function'], step_id)
      return { title = title, lines = scratch.get_line_texts(step.lines), language = step.language }
    end
    local buffers = { M.open(to_side(response.before), to_side(response.after)) }
    for index, step in ipairs({ response.before, response.after }) do
      local step_params = vim.tbl_extend('force', function_params, { step = step.id })
      scratch.set_origin(buffers[index], { source_buffer = source_buffer, params = step_params, lines = step.lines })
    end
    for line_number, line in ipairs(response.after.lines) do
      if is_target(line) then
        return vim.cmd(('normal! %dGzv'):format(line_number))
      end
    end
  end)
end

return M
