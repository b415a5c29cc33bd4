local server = require('mirls.server')

local M = {}

--- Fills the quickfix list with the references to `name`, or to the symbol at `position`.
function M.list_references(buffer, position, name)
  server.send_request(buffer, 'xref', name and { name = name } or { position = position }, function(response)
    if not response.rows[1] then
      return server.notify_error('no references to ' .. response.name)
    end
    local entries = vim.tbl_map(function(row)
      local scope = row['function'] ~= '' and ('  in %s()'):format(row['function']) or ''
      return server.make_quickfix_entry(buffer, row.range, row.text .. scope)
    end, response.rows)
    vim.fn.setqflist({}, ' ', { title = 'Cross Reference: ' .. response.name, items = entries })
    vim.cmd('botright copen')
  end)
end

return M
