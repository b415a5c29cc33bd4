local server = require('mirls.server')

local M = {}

local quickfix_title = 'mirls test'

local function make_failure_entries(buffer, failures)
  return vim.tbl_map(function(failure)
    return vim.tbl_extend('force', server.make_quickfix_entry(buffer, failure.range, failure.message), { type = 'E' })
  end, failures)
end

--- Runs the file's RUN lines. Failures go to the quickfix list.
function M.run(buffer)
  server.send_request(buffer, 'runTest', {}, function(result)
    local entries = result.verdict == 'fail' and make_failure_entries(buffer, result.failures) or {}
    local is_rerun = vim.fn.getqflist({ title = true }).title == quickfix_title
    if entries[1] or is_rerun then
      vim.fn.setqflist({}, is_rerun and 'r' or ' ', { title = quickfix_title, items = entries })
      vim.cmd('botright cwindow')
    end
    local has_failed = vim.tbl_contains({ 'fail', 'xpass', 'timeout' }, result.verdict)
    local report = result.verdict:upper() .. (result.reason and ': ' .. result.reason or '')
    vim.notify('mirls: ' .. report, has_failed and vim.log.levels.WARN or vim.log.levels.INFO)
  end)
end

return M
