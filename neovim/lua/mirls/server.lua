-- The requests that mirls adds to the Language Server Protocol.
local M = {}

function M.notify_error(message)
  vim.notify('mirls: ' .. message, vim.log.levels.ERROR)
end

---@return vim.lsp.Client?
function M.get_client(buffer)
  return vim.lsp.get_clients({ name = 'mirls', bufnr = buffer })[1]
end

function M.require_client(buffer, on_error)
  local client = M.get_client(buffer)
  if not client then
    (on_error or M.notify_error)('the server is not attached to this buffer; see :checkhealth mirls')
  end
  return client
end

--- Returns the LSP position of the cursor in `window`, or nil if its buffer has no client.
function M.get_cursor_position(window)
  local client = M.get_client(vim.api.nvim_win_get_buf(window))
  return client and vim.lsp.util.make_position_params(window, client.offset_encoding).position
end

local function remove_json_nulls(value)
  if type(value) == 'table' then
    return vim.tbl_map(remove_json_nulls, value)
  end
  return value ~= vim.NIL and value or nil
end

--- Sends mirls/<method> for `buffer`. An error goes to `on_error`, by default a notification.
--- Returns a function that cancels the request.
function M.send_request(buffer, method, params, on_response, on_error)
  on_error = on_error or M.notify_error
  local client = M.require_client(buffer, on_error)
  if not client then
    return
  end
  params = vim.tbl_extend('keep', { textDocument = vim.lsp.util.make_text_document_params(buffer) }, params)
  local _, request_id = client:request('mirls/' .. method, params, function(response_error, response)
    if not vim.api.nvim_buf_is_loaded(buffer) then
      return
    elseif response_error then
      on_error(response_error.message)
    else
      on_response(remove_json_nulls(response), client)
    end
  end, buffer)
  return function()
    client:cancel_request(request_id)
  end
end

--- Returns the parameters that select the function of `response` again, even after an edit.
function M.get_function_params(response, options)
  return { ['function'] = response['function'], isIR = response.isIR, stage = options.stage, selector = options.selector }
end

function M.make_quickfix_entry(buffer, range, text)
  local location = { uri = vim.uri_from_bufnr(buffer), range = range }
  local entry = vim.lsp.util.locations_to_items({ location }, M.get_client(buffer).offset_encoding)[1]
  entry.text = text
  return entry
end

return M
