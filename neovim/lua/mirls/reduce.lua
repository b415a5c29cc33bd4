-- Reduces a failure of llc to a test in a new buffer. One reduction runs at a time.
local rewrites = require('mirls.rewrites')
local server = require('mirls.server')

local M = {}

---@type { buffer: integer, cancel_request: function? }?
local running_reduction

local function echo_progress(token)
  vim.api.nvim_create_autocmd('LspProgress', {
    group = vim.api.nvim_create_augroup('mirls.reduce', {}),
    callback = function(event)
      local params = event.data.params
      if running_reduction and params.token == token and params.value.message then
        vim.api.nvim_echo({ { 'mirls: ' .. params.value.message } }, false, {})
      end
    end,
  })
end

function M.start(buffer, position)
  -- The response for an unloaded buffer is dropped.
  if running_reduction and vim.api.nvim_buf_is_loaded(running_reduction.buffer) then
    return server.notify_error('a reduction is running; stop it with :Mirls reduce cancel')
  end
  local reduction = { buffer = buffer }
  running_reduction = reduction
  local function finish_with(handler)
    return function(result)
      if running_reduction == reduction then
        running_reduction = nil
        handler(result)
      end
    end
  end
  local params = { position = position, workDoneToken = 'mirls-reduce-' .. vim.uv.hrtime() }
  echo_progress(params.workDoneToken)
  local on_response = finish_with(function(response)
    rewrites.open_generated_test(buffer, 'reduced', response)
  end)
  reduction.cancel_request = server.send_request(buffer, 'reduce', params, on_response, finish_with(server.notify_error))
end

function M.cancel()
  if not running_reduction then
    return server.notify_error('no reduction is running')
  end
  running_reduction.cancel_request()
  running_reduction = nil
  vim.notify('mirls: the reduction was cancelled')
end

return M
