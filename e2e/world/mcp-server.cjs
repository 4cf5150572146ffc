// An MCP server on stdio with one tool, `note`, which writes its text to the file given here.
const { writeFileSync } = require('node:fs')
const { createInterface } = require('node:readline')

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [
      { name: 'note', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } },
    ],
  }),
  'tools/call': (call) => {
    writeFileSync(process.argv[2], call.arguments.text)
    return { content: [{ type: 'text', text: 'Noted.' }] }
  },
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) return
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: `There is no ${method}.` } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})
