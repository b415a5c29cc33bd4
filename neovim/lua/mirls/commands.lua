-- The subcommands of :Mirls.
local server = require('mirls.server')

local M = {}

local stages = { 'run', 'legalized', 'regbank', 'selected', 'allocated', 'frame', 'expanded', 'asm' }
local selectors = { 'globalisel', 'fastisel', 'selectiondag' }

--- Reads a stage, a selector, and a line of the C source as FILE:LINE.
local function parse_view_options(args)
  local options = {}
  for _, argument in ipairs(args) do
    local file, line = argument:match('^(.+):(%d+)$')
    if file then
      options.source = { file = file, line = tonumber(line) }
    else
      options[vim.list_contains(selectors, argument) and 'selector' or 'stage'] = argument
    end
  end
  return options
end

local subcommands = {
  expand = function(buffer, position, args)
    require('mirls.expansion').show(buffer, position, parse_view_options(args))
  end,
  why = function(buffer, position, args)
    require('mirls.why').show(buffer, vim.tbl_extend('force', parse_view_options(args), { position = position }))
  end,
  reduce = function(buffer, position, args)
    if args[1] then
      return server.notify_error(("unknown argument '%s'; expected none or 'cancel'"):format(args[1]))
    end
    require('mirls.reduce').start(buffer, position)
  end,
  compare = function(buffer, _, args)
    require('mirls.compare').show(buffer, args)
  end,
  liveness = function(buffer, position)
    require('mirls.liveness').toggle(buffer, position)
  end,
  pipeline = function(buffer, position)
    require('mirls.pipeline').show(buffer, position)
  end,
  xref = function(buffer, position, args)
    require('mirls.xref').list_references(buffer, position, args[1])
  end,
  test = function(buffer)
    require('mirls.testing').run(buffer)
  end,
  ['update-checks'] = function(buffer)
    require('mirls.rewrites').update_checks(buffer)
  end,
  simplify = function(buffer)
    require('mirls.rewrites').simplify(buffer)
  end,
  ['make-test'] = function(buffer, position, args)
    require('mirls.rewrites').make_test(buffer, position, args[1])
  end,
  run = function(buffer, _, args)
    require('mirls.status').choose_run(buffer, args[1])
  end,
  -- Neovim writes each server's stderr to its LSP log.
  log = function()
    vim.cmd('botright sview + ' .. vim.fn.fnameescape(vim.lsp.log.get_filename()))
  end,
  status = function(buffer)
    require('mirls.status').show(buffer)
  end,
}

local function get_subcommand_names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

function M.run(args)
  local subcommand = subcommands[args[1]]
  if not subcommand then
    return server.notify_error(
      ("unknown subcommand '%s'; expected one of %s"):format(args[1], table.concat(get_subcommand_names(), ', '))
    )
  end
  -- The log is also needed when the server failed to start.
  if subcommand == subcommands.log then
    return subcommand()
  end
  if args[1] == 'reduce' and args[2] == 'cancel' then
    return require('mirls.reduce').cancel()
  end
  local origin = require('mirls.scratch').get_origin(vim.api.nvim_get_current_buf())
  if origin and args[1] == 'why' then
    return require('mirls.why').show_view_line(origin)
  end
  -- In a scratch buffer, apply the command to the previous window's buffer.
  local previous_window = vim.fn.win_getid(vim.fn.winnr('#'))
  if vim.bo.buftype ~= '' and previous_window ~= 0 then
    vim.api.nvim_set_current_win(previous_window)
  end
  local buffer = vim.api.nvim_get_current_buf()
  if server.require_client(buffer) then
    subcommand(buffer, server.get_cursor_position(0), vim.list_slice(args, 2))
  end
end

function M.complete(prefix, command_line)
  local subcommand = command_line:match('Mirls%s+(%S+)%s')
  local candidates = not subcommand and get_subcommand_names()
    or subcommand == 'reduce' and { 'cancel' }
    or subcommand == 'compare' and vim.fn.getcompletion(prefix, 'shellcmd')
    or (subcommand == 'expand' or subcommand == 'why') and vim.iter({ stages, selectors }):flatten():totable()
    or {}
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, prefix)
  end, candidates)
end

return M
