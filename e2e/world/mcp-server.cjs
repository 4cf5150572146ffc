// An MCP server on stdio that writes to the file given here: the text of a `note`, or what the
// user makes of a `form`.
const { writeFileSync } = require('node:fs')
const { createInterface } = require('node:readline')

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const takes = (name, type) => ({ type: 'object', properties: { [name]: { type } } })

let formFilled

function elicit(properties) {
  const requestedSchema = { type: 'object', properties, required: Object.keys(properties) }
  const params = { message: 'Fill this in.', requestedSchema }
  send({ id: 'form', method: 'elicitation/create', params })
  return new Promise((resolve) => {
    formFilled = (result) => resolve(JSON.stringify(result))
  })
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [
      { name: 'note', inputSchema: takes('text', 'string') },
      { name: 'form', inputSchema: takes('fields', 'object'), annotations: { readOnlyHint: true } },
    ],
  }),
  'tools/call': async ({ name, arguments: { text, fields } }) => {
    writeFileSync(process.argv[2], name === 'form' ? await elicit(fields) : text)
    return { content: [{ type: 'text', text: 'Noted.' }] }
  },
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line)
  if (id === undefined) return
  if (!method) formFilled(result)
  else if (methods[method]) send({ id, result: await methods[method](params) })
  else send({ id, error: { code: -32601, message: `There is no ${method}.` } })
})
