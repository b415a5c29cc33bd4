-- The history of an instruction, as a quickfix list.
local diff = require('mirls.diff')
local quickfix = require('mirls.quickfix')
local server = require('mirls.server')

local M = {}

local function make_link_entry(text, location)
  return location and { text = text, filename = vim.uri_to_fname(location.uri), lnum = location.range.start.line + 1 }
    or { text = text }
end

local function add_step_entries(entries, step, open_diff)
  table.insert(entries, quickfix.add_action({ text = ('  %s: %s'):format(step.pass, step.text) }, open_diff))
  for _, pattern in ipairs(step.patterns or {}) do
    local kind = step.patterns[2] and 'candidate pattern' or 'pattern'
    table.insert(entries, make_link_entry(('    %s %s'):format(kind, pattern.text), pattern.location))
  end
  for index, frame in ipairs(step.stack or {}) do
    local text = ('    %s by %s'):format(index == 1 and step.action or 'called', frame['function'])
    table.insert(entries, make_link_entry(text, frame.location))
  end
end

local function build_entries(buffer, response, function_params)
  local entries = {}
  for _, entry in ipairs(response.entries) do
    local origin = entry.line and ('line %d%s'):format(entry.line + 1, entry.inferred and ', inferred' or '')
    local text = ('%s  (%s)'):format(entry.result, origin or entry.part or 'added by a pass')
    table.insert(entries, entry.line and { text = text, bufnr = buffer, lnum = entry.line + 1 } or { text = text })
    for _, fact in pairs({ entry.source, entry.spill }) do
      table.insert(entries, make_link_entry('  ' .. fact.text, fact.location))
    end
    for _, step in ipairs(entry.history) do
      add_step_entries(entries, step, function()
        diff.open_step(buffer, function_params, step.step, function(line)
          return line.instruction == step.instruction
        end)
      end)
    end
  end
  for _, key in ipairs({ 'error', 'removal', 'note', 'tableGenError' }) do
    if response[key] then
      table.insert(entries, { text = response[key] })
    end
  end
  return entries
end

--- `params` are those of mirls/why.
function M.show(buffer, params)
  server.send_request(buffer, 'why', vim.tbl_extend('force', params, { links = true }), function(response)
    local entries = build_entries(buffer, response, server.get_function_params(response, params))
    if not entries[1] then
      return server.notify_error('no instruction of the output comes from here')
    end
    quickfix.open(('Why: %s()'):format(response['function']), entries)
  end)
end

--- Explains the cursor's line in an expansion or a diff, whose `origin` is from scratch.get_origin().
function M.show_view_line(origin)
  local instruction = vim.tbl_get(origin.lines, vim.fn.line('.'), 'instruction')
  if not instruction then
    return server.notify_error('move the cursor to an instruction first')
  end
  M.show(origin.source_buffer, vim.tbl_extend('force', origin.params, { instruction = instruction }))
end

return M
