-- Shows the expansion of the function at the cursor in a split, and updates it after edits.
local scratch = require('mirls.scratch')
local server = require('mirls.server')

local api = vim.api
local namespace = api.nvim_create_namespace('mirls.expansion')
local debounce_delay_ms = 100

local ExpansionView = {}
ExpansionView.__index = ExpansionView

local function to_comment_lines(text)
  return vim.tbl_map(function(line)
    return { text = '; ' .. line, sourceLines = {} }
  end, text and vim.split(text, '\n') or {})
end

--- Also scrolls to the first of `lines`, unless `buffer` is the current buffer.
local function highlight_lines(buffer, lines)
  api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  lines = vim.tbl_filter(function(line)
    return line < api.nvim_buf_line_count(buffer)
  end, lines)
  for _, line in ipairs(lines) do
    api.nvim_buf_set_extmark(buffer, namespace, line, 0, { line_hl_group = 'MirlsLinked' })
  end
  local window = vim.fn.bufwinid(buffer)
  if lines[1] and window ~= -1 and buffer ~= api.nvim_get_current_buf() then
    api.nvim_win_set_cursor(window, { lines[1] + 1, 0 })
  end
end

function ExpansionView:update_highlights()
  local source_lines = { self.position.line }
  if api.nvim_get_current_buf() == self.output_buffer then
    source_lines = vim.tbl_get(self.lines, vim.fn.line('.'), 'sourceLines') or {}
  end
  local output_lines = {}
  for line_number, line in ipairs(self.lines) do
    for _, source_line in ipairs(line.sourceLines) do
      if vim.list_contains(source_lines, source_line) then
        table.insert(output_lines, line_number - 1)
        break
      end
    end
  end
  highlight_lines(self.output_buffer, output_lines)
  highlight_lines(self.source_buffer, output_lines[1] and source_lines or {})
end

--- Keeps the last expansion of the function if `response` has only an error.
function ExpansionView:render(response)
  local last_response = self.last_response
  local is_outdated = response.error
    and not vim.tbl_get(response, 'lines', 1)
    and last_response
    and (response['function'] or last_response['function']) == last_response['function']
  local content = is_outdated and last_response or response
  self.range = response.range
  self.last_response = vim.tbl_get(content, 'lines', 1) and content or nil
  self.lines = to_comment_lines(content.title)
  vim.list_extend(self.lines, to_comment_lines(is_outdated and 'Outdated: ' .. response.error or response.error))
  vim.list_extend(self.lines, to_comment_lines(content.unlinked))
  for _, line in ipairs(content.lines or {}) do
    table.insert(self.lines, is_outdated and { text = line.text, sourceLines = {} } or line)
  end
  scratch.set_lines(self.output_buffer, scratch.get_line_texts(self.lines), scratch.filetypes[content.language or 'mir'])
  local params = server.get_function_params(content, self)
  scratch.set_origin(self.output_buffer, { source_buffer = self.source_buffer, params = params, lines = self.lines })
  self:update_highlights()
end

--- Requests the expansion after `delay_ms`, and discards any pending earlier update.
function ExpansionView:update(delay_ms)
  local update_token = {}
  self.latest_update_token = update_token
  local function guard_against_stale_update(handler)
    return function(...)
      if self.latest_update_token == update_token and api.nvim_buf_is_loaded(self.source_buffer) then
        handler(...)
      end
    end
  end
  local on_response = guard_against_stale_update(function(response)
    self:render(response)
  end)
  local request_expansion = guard_against_stale_update(function()
    local params = { position = self.position, stage = self.stage, selector = self.selector }
    server.send_request(self.source_buffer, 'expansion', params, on_response, function(message)
      on_response({ error = message })
    end)
  end)
  vim.defer_fn(request_expansion, delay_ms)
end

function ExpansionView:on_source_cursor_moved()
  self.position = server.get_cursor_position(0) or self.position
  local line = self.position.line
  if self.range and self.range.start.line <= line and line <= self.range['end'].line then
    self:update_highlights()
  else
    self:update(debounce_delay_ms)
  end
end

function ExpansionView:register_autocmds()
  local group = api.nvim_create_augroup('mirls.expansion', {})
  local function add_autocmd(events, buffer, handler)
    api.nvim_create_autocmd(events, {
      group = group,
      buffer = buffer,
      callback = function()
        handler(self)
      end,
    })
  end
  local function detach()
    self.latest_update_token = nil
    api.nvim_clear_autocmds({ group = group })
    api.nvim_buf_clear_namespace(self.source_buffer, namespace, 0, -1)
  end
  add_autocmd({ 'CursorMoved', 'CursorMovedI' }, self.source_buffer, ExpansionView.on_source_cursor_moved)
  -- The server publishes diagnostics whenever the text, the RUN line, a setting or the llc changes.
  add_autocmd({ 'TextChanged', 'TextChangedI', 'DiagnosticChanged' }, self.source_buffer, function()
    self:update(debounce_delay_ms)
  end)
  add_autocmd('CursorMoved', self.output_buffer, ExpansionView.update_highlights)
  add_autocmd('BufWipeout', self.output_buffer, detach)
  add_autocmd('BufWipeout', self.source_buffer, detach)
end

local M = {}

---@param options { stage: string?, selector: string? }
function M.show(buffer, position, options)
  api.nvim_set_hl(0, 'MirlsLinked', { link = 'DiffChange', default = true })
  local view = setmetatable({ source_buffer = buffer, position = position, lines = {} }, ExpansionView)
  view.stage, view.selector = options.stage, options.selector
  view.output_buffer = scratch.create('expansion')
  scratch.open_right_split(view.output_buffer, false)
  view:register_autocmds()
  view:update(0)
end

return M
