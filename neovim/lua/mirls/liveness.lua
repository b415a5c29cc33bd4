local server = require('mirls.server')

local M = {}

--- Switches the liveness hints of the function at `position` on or off.
function M.toggle(buffer, position)
  server.send_request(buffer, 'toggleLiveness', { position = position }, function(response)
    if response.enabled then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    end
    vim.notify(('mirls: liveness is %s in %s()'):format(response.enabled and 'shown' or 'hidden', response['function']))
  end)
end

return M
