-- What tests/neovim.sh runs. Neovim counts bytes where the protocol counts UTF-16 units, so it checks our positions.

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), 'found ' .. vim.inspect(found) .. ', not ' .. vim.inspect(wanted))
end

local function await(look, wanted)
  vim.wait(10000, function() return vim.deep_equal(look(), wanted) end, 20)
  expect(look(), wanted)
end

local function underlined()
  return vim.tbl_map(function(own) return vim.fn.getline(own.lnum + 1):sub(own.col + 1, own.end_col) end, vim.diagnostic.get(0))
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'ce') > 0, text)
end

local function ask(method)
  local answers = vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, 'utf-16'), 10000)
  return select(2, next(answers)).result
end

local function word_and_file()
  return { vim.fn.expand('<cword>'), vim.fn.expand('%:t') }
end

local function open()
  if vim.lsp.config then
    assert(loadstring(io.open(vim.env.MANUAL):read('*a'):match('```lua\n(.-)```')))()
    vim.cmd('edit main.csp')
  else
    vim.cmd('edit main.csp')
    vim.lsp.buf_attach_client(0, vim.lsp.start_client({ cmd = { 'csp', 'lsp' } }))
  end
end

local function edit()
  open()
  expect(vim.bo.fileformat, 'dos')
  await(underlined, { 'größ', '(' })

  go_to('"😀",größ]')
  vim.lsp.util.apply_text_edits({ ask('textDocument/completion')[1].textEdit }, vim.fn.bufnr(), 'utf-16')
  await(underlined, { '(' })
  go_to('"😀",grö')
  expect(ask('textDocument/hover').contents.value, 'var größe[1..3]in 1..9\n\na list of 3 variables from 1 to 9')

  vim.fn.setline(5, 'let a=double(length(side_graph(')
  ;(vim.lsp.buf.format or vim.lsp.buf.formatting_sync)()
  expect(vim.fn.getline(3, '$'), { 'var größe[1..3] in 1..9', 'show ["😀", größe]', 'let a=double(length(side_graph(' })

  if vim.lsp.semantic_tokens then
    await(function() return ((vim.lsp.semantic_tokens.get_at_pos(0, 3, 7) or {})[1] or {}).type end, 'string')
  end

  for name, file in pairs({ double = 'my rules.csp', side_graph = 'graphs.csp' }) do
    go_to(name)
    vim.lsp.buf.definition()
    await(word_and_file, { name, file })
    vim.cmd('hide buffer main.csp')
  end

  vim.fn.setline(5, 'let a = double(2)')
  await(underlined, {})
end

local passed, failure = xpcall(edit, debug.traceback)
io.stderr:write('\n', passed and 'Neovim: passed' or failure, '\n')
vim.cmd(passed and 'qall!' or 'cquit')
