-- The passes that change a function. Each one's diff is requested when it is opened.
local diff = require('mirls.diff')
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local M = {}

local function build_listing(response, source_line)
  local heading = '# %s: zo unfolds a pass, <CR> compares side by side, * changes line %d'
  local lines = { heading:format(response['function'], source_line + 1) }
  for _, step in ipairs(vim.list_slice(response.steps, 2)) do
    local mark = vim.list_contains(step.changedLines, source_line) and ' *' or ''
    table.insert(lines, ('=== %s: %s (+%d -%d)%s'):format(step.id, step.name, step.added, step.removed, mark))
  end
  for _, line in ipairs(response.error and vim.split(response.error, '\n') or {}) do
    table.insert(lines, '# ' .. line)
  end
  return lines
end

function M.get_fold_level()
  local line = vim.fn.getline(vim.v.lnum)
  return line:find('^=== ') and '>1' or line:find('^#') and '0' or '1'
end

--- Returns the ID of the step that the cursor is in, and the line number of its heading.
local function find_step_at_cursor()
  for line_number = vim.fn.line('.'), 1, -1 do
    local step_id = vim.fn.getline(line_number):match('^=== (.-): ')
    if step_id then
      return step_id, line_number
    end
  end
end

--- Inserts the diff of the step at the cursor below its heading, unless it is there.
local function unfold_step(source_buffer, function_params)
  local buffer = vim.api.nvim_get_current_buf()
  local step_id, line_number = find_step_at_cursor()
  if not step_id then
    return
  elseif vim.fn.getline(line_number + 1):find('^@@') then
    return vim.cmd('normal! zo')
  end
  local heading = vim.fn.getline(line_number)
  local params = vim.tbl_extend('force', function_params, { step = step_id })
  server.send_request(source_buffer, 'pipelineStep', params, function(response)
    local lines = vim.fn.getbufline(buffer, 1, '$')
    local heading_number = vim.fn.index(lines, heading) + 1
    if not response.diff then
      return server.notify_error(response.error)
    elseif heading_number == 0 or (lines[heading_number + 1] or ''):find('^@@') then
      return
    end
    vim.bo[buffer].modifiable = true
    vim.fn.appendbufline(buffer, heading_number, vim.split(response.diff, '\n', { trimempty = true }))
    vim.bo[buffer].modifiable = false
    vim.fn.win_execute(vim.fn.bufwinid(buffer), heading_number .. 'foldopen')
  end)
end

function M.show(source_buffer, position)
  server.send_request(source_buffer, 'pipeline', { position = position, text = false }, function(response)
    local function_params = server.get_function_params(response, {})
    local buffer = scratch.create('pipeline')
    scratch.set_lines(buffer, build_listing(response, position.line), 'diff')
    local window_options = vim.wo[scratch.open_right_split(buffer, true)][0]
    window_options.foldexpr = "v:lua.require'mirls.pipeline'.get_fold_level()"
    window_options.foldmethod = 'expr'
    window_options.foldtext = ''
    window_options.foldlevel = 0
    window_options.foldenable = true
    vim.keymap.set('n', 'zo', function()
      unfold_step(source_buffer, function_params)
    end, { buffer = buffer })
    vim.keymap.set('n', '<CR>', function()
      local step_id = find_step_at_cursor()
      if step_id then
        diff.open_step(source_buffer, function_params, step_id, function(line)
          return vim.list_contains(line.sourceLines, position.line)
        end)
      end
    end, { buffer = buffer })
  end)
end

return M
