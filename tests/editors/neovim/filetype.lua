-- The features that do not need the server.
local harness = require('harness')

harness.run_test('assigns a syntax group to each kind of token', function()
  harness.open_file('add.mir', 1)
  harness.assert_equal(vim.bo.filetype, 'mir')
  for _, case in ipairs({
    { 1, 'RUN:', 'mirCheck' },
    { 1, '%s', 'mirSubstitution' },
    { 5, 'legalized', 'mirKey' },
    { 5, 'true', 'mirBoolean' },
    { 9, 'bb.0', 'mirBlock' },
    { 11, 'CHECK-LABEL', 'mirCheck' },
    { 12, 'SH3ADD', 'mirComment' },
    { 13, '%0', 'mirVirtual' },
    { 13, 'gprb', 'mirClass' },
    { 13, 's64', 'mirType' },
    { 13, '$x10', 'mirPhysical' },
    { 15, 'G_ADD', 'mirOpcode' },
    { 20, 'implicit', 'mirKeyword' },
  }) do
    local line, token, expected_group = unpack(case)
    local column = vim.fn.getline(line):find(token, 1, true)
    harness.assert_equal(
      { token, vim.fn.synIDattr(vim.fn.synID(line, column, true), 'name') },
      { token, expected_group }
    )
  end
end)

harness.run_test('comments with ; in a body and # outside', function()
  harness.open_file('add.mir', 20)
  vim.cmd.normal('gcc')
  harness.assert_equal(vim.fn.getline(20), '    ; PseudoRET implicit $x10')
  harness.move_cursor(5)
  vim.cmd.normal('gcc')
  harness.assert_equal(vim.fn.getline(5), '# legalized: true')
end)

harness.run_test("includes a register's sigil in <cword>", function()
  harness.open_file('add.mir', 13, 27)
  harness.assert_equal(vim.fn.expand('<cword>'), '$x10')
end)

harness.run_test(':checkhealth finds the executable', function()
  vim.cmd('silent checkhealth mirls')
  harness.wait_for_text(harness.get_buffer_text, 'OK ' .. vim.fn.exepath(vim.lsp.config.mirls.cmd[1]))
  assert(not harness.get_buffer_text():find('ERROR'), harness.get_buffer_text())
end)

harness.run_test('the help covers every subcommand', function()
  local subcommands = vim.fn.getcompletion('Mirls ', 'cmdline')
  assert(#subcommands > 0)
  for _, name in ipairs(subcommands) do
    vim.cmd.help(':Mirls-' .. name)
    assert(vim.fn.getline('.'):find('*:Mirls-' .. name .. '*', 1, true), name)
  end
  harness.assert_equal(vim.fn.getcompletion('Mirls expand sel', 'cmdline'), { 'selected', 'selectiondag' })
end)
