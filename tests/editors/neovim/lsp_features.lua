-- The protocol's standard features, through Neovim's own functions.
local harness = require('harness')

local function format_diagnostics()
  return vim.inspect(vim.tbl_map(function(diagnostic)
    return ('%d:%d %s'):format(diagnostic.lnum + 1, diagnostic.col + 1, diagnostic.message)
  end, vim.diagnostic.get(0)))
end

local function get_hover_text()
  local window = vim.b.lsp_floating_preview
  return window and harness.get_buffer_text(vim.api.nvim_win_get_buf(window))
end

harness.run_test('reports an error, and fixes it', function()
  harness.open_file('typo.mir', 8, 20)
  harness.wait_for_text(format_diagnostics, '"8:19 ')
  harness.wait_for_text(format_diagnostics, 'a0')
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  harness.wait_for_text(harness.get_buffer_text, 'COPY $x10')
  harness.wait_for_text(format_diagnostics, '{}')
end)

harness.run_test("shows an instruction's expansion on hover", function()
  harness.open_file('add.mir', 18, 22)
  vim.lsp.buf.hover()
  harness.wait_for_text(get_hover_text, 'SH3ADD %2, %0')
end)

harness.run_test("shows each selector's output for IR on hover", function()
  harness.open_file('square.ll', 3, 15)
  vim.lsp.buf.hover()
  harness.wait_for_text(get_hover_text, 'MADDWrrr')
end)

harness.run_test('reports no diagnostics for valid IR', function()
  local is_published = false
  harness.open_file('square.ll', 1)
  vim.api.nvim_create_autocmd('DiagnosticChanged', {
    buffer = 0,
    callback = function()
      is_published = true
    end,
  })
  vim.fn.append('$', '')
  harness.wait_for_text(function()
    return is_published
  end, 'true')
  harness.assert_equal(vim.diagnostic.get(0), {})
end)

harness.run_test('lists references', function()
  harness.open_file('add.mir', 13, 6)
  vim.lsp.buf.references()
  harness.wait_for_text(harness.get_quickfix_text, 'G_ADD %4, %0')
  harness.assert_equal(#vim.fn.getqflist(), 3)
end)

harness.run_test('renames a register', function()
  harness.open_file('add.mir', 15, 6)
  vim.lsp.buf.rename('sum')
  harness.wait_for_text(harness.get_buffer_text, 'G_SHL %sum, %3')
end)

harness.run_test('runs the commands of code lenses', function()
  harness.open_file('add.mir', 1)
  local source_buffer, client = vim.api.nvim_get_current_buf(), vim.lsp.get_clients({ name = 'mirls' })[1]
  local params = { textDocument = vim.lsp.util.make_text_document_params() }
  for _, lens in ipairs(client:request_sync('textDocument/codeLens', params, 60000).result) do
    client:exec_cmd(lens.command, { bufnr = source_buffer })
  end
  harness.wait_for_text(harness.get_messages, 'PASS')
  harness.wait_for_text(harness.get_buffer_text, '=== instruction-select')
end)
