-- The functions that two compilers or sets of flags compile differently, as a quickfix list.
local diff = require('mirls.diff')
local quickfix = require('mirls.quickfix')
local server = require('mirls.server')

local M = {}

local function make_change_entry(buffer, response, change)
  local name = change['function'] ~= '' and change['function'] .. '()' or 'llc'
  local text = ('%s%s: %s%s'):format(
    name,
    change.run > 0 and ', RUN ' .. change.run or '',
    change.summary,
    change.pass ~= '' and '; first differs after ' .. change.pass or ''
  )
  local function to_side(side)
    local lines = vim.split(change[side], '\n', { trimempty = true })
    return { title = name .. ' ' .. response[side], lines = lines, language = change.language }
  end
  return quickfix.add_action(server.make_quickfix_entry(buffer, change.range, text), function()
    diff.open(to_side('before'), to_side('after'))
  end)
end

--- `args` are an llc to compare the LLVM in use with, flags to add to the LLVM in use, or both.
function M.show(buffer, args)
  if not args[1] then
    return server.notify_error('compare needs another llc, or llc flags such as -mattr=+zba')
  end
  local has_llc = not vim.startswith(args[1], '-')
  local params = {
    before = has_llc and (args[1]:find('/') and vim.fs.abspath(args[1]) or args[1]) or nil,
    afterFlags = table.concat(args, ' ', has_llc and 2 or 1),
  }
  server.send_request(buffer, 'compare', params, function(response)
    local entries = vim.tbl_map(function(change)
      return make_change_entry(buffer, response, change)
    end, response.changes)
    if entries[1] then
      quickfix.open(('Compare: %s to %s'):format(response.before, response.after), entries)
    end
    local summary = ('changed functions: %d of %d'):format(#entries, response.functionCount)
    vim.notify('mirls: ' .. table.concat(vim.list_extend({ summary }, response.notes), '\n'))
  end)
end

return M
