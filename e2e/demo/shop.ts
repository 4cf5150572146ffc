import type { Files } from '../world/repository'

export const UNROUNDED_TOTAL = '  return net * (1 + taxRate)'
export const ROUNDED_TOTAL = `  const gross = net * (1 + taxRate)
  return Math.round(gross)`

/** The global scope of the demo's prompts. */
export const TEAM_PROMPT: Files = {
  'IAPEER.md': `# Team rules

- Work in your own worktree.
- Ask before you change an interface that another peer uses.
- Run the tests before you report a result.
`,
  'STYLE.md': '# Style\n\nShort functions and plain names. A comment says why.\n',
}

/** The repository that the demo's agents work on. Its scripts run, and its bug is real. */
export const SHOP: Files = {
  'README.md': `# shop

A small web shop. Every price is a whole number of cents.

    node scripts/migrate.js    apply new migrations
    node test/cart.js          check the cart
`,
  '.iapeer/IAPEER.md': 'You work on the shop. Money is whole cents, never a float.\n',
  '.iapeer/fragments/memory.md': 'Applied migrations are listed in db/applied.json.\n',
  '.gitignore': 'db/applied.json\n',
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  'src/cart.js': `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0)
}

export function total(items, taxRate) {
  const net = subtotal(items)
${UNROUNDED_TOTAL}
}
`,
  'src/orders.js': `import { total } from './cart.js'

const orders = []

export function placeOrder(items, taxRate) {
  const order = { id: orders.length + 1, items, cents: total(items, taxRate) }
  orders.push(order)
  return order
}

export function refund(id, cents) {
  const order = orders[id - 1]
  order.cents -= cents
  return order
}
`,
  'test/cart.js': `import { subtotal, total } from '../src/cart.js'

const mug = { cents: 1250, quantity: 2 }
const tea = { cents: 499, quantity: 1 }

function check(name, actual, expected) {
  if (actual === expected) return console.log('\\x1b[32m✓\\x1b[0m', name)
  console.log('\\x1b[31m✗\\x1b[0m', name + ': expected', expected, 'but got', actual)
  process.exitCode = 1
}

check('an empty cart costs nothing', total([], 0.25), 0)
check('quantities multiply', subtotal([mug]), 2500)
check('items add up', subtotal([mug, tea]), 2999)
check('tax is added', total([mug], 0.25), 3125)
check('a total is whole cents', total([tea], 0.25), 624)
`,
  'db/001-orders.sql': 'CREATE TABLE orders (id INTEGER PRIMARY KEY, cents INTEGER NOT NULL);\n',
  'db/002-gift-notes.sql': 'ALTER TABLE orders ADD COLUMN gift_note TEXT;\n',
  'scripts/migrate.js': `import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'

const record = 'db/applied.json'
const applied = existsSync(record) ? JSON.parse(readFileSync(record)) : ['001-orders.sql']
for (const name of readdirSync('db').sort()) {
  if (!name.endsWith('.sql') || applied.includes(name)) continue
  applied.push(name)
  console.log('applied', name)
}
writeFileSync(record, JSON.stringify(applied))
`,
}
