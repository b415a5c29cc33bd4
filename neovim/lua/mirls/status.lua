-- The target, the RUN line and the LLVM used to analyze a buffer.
local server = require('mirls.server')

local M = {}

function M.show(buffer)
  server.send_request(buffer, 'status', {}, function(status)
    if status.llcError then
      return server.notify_error("the setting 'llc' is invalid: " .. status.llcError)
    end
    local fields = vim.tbl_filter(function(field)
      return field ~= ''
    end, {
      status.problem or status.triple or 'llc log',
      status.cpu or '',
      status.features or '',
      status.run and 'RUN ' .. status.run or '',
      status.llvm,
    })
    vim.notify('mirls: ' .. table.concat(fields, ', '))
  end)
end

--- `run_number` is a RUN line's number or 'all'. Prompts if it is nil.
function M.choose_run(buffer, run_number)
  if run_number then
    if run_number ~= 'all' and not run_number:find('^%d+$') then
      return server.notify_error(("'%s' is neither a RUN line's number nor 'all'"):format(run_number))
    end
    return server.send_request(buffer, 'selectRun', { run = tonumber(run_number) or vim.NIL }, function()
      M.show(buffer)
    end)
  end
  server.send_request(buffer, 'status', {}, function(status)
    vim.ui.select(vim.list_extend({ { number = 'all', text = 'every RUN line' } }, status.runs), {
      prompt = 'The RUN line to analyze this file with',
      format_item = function(run)
        local prefixes = table.concat(run.prefixes or {}, ',')
        local mark = run.number == (status.run or 'all') and '(current) ' or ''
        return mark .. (prefixes ~= '' and prefixes .. ': ' or '') .. run.text
      end,
    }, function(run)
      if run then
        M.choose_run(buffer, tostring(run.number))
      end
    end)
  end)
end

return M
