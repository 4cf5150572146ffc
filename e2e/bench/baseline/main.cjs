// The floor when it is given one program, and the naive app when it is given many.
const { join } = require('node:path')
const { app, BrowserWindow, ipcMain, Menu } = require('electron')
const pty = require('node-pty')

const { programs, bounds, look } = JSON.parse(process.env.BASELINE)

Menu.setApplicationMenu(null)
app.whenReady().then(() => {
  const webPreferences = { preload: join(__dirname, 'preload.cjs'), spellcheck: false }
  const window = new BrowserWindow({ ...bounds, webPreferences })
  const ptys = []
  ipcMain.on('open', (_, index) => {
    const [program, ...args] = programs[index]
    ptys[index] = pty.spawn(program, args, { cols: look.cols, rows: look.rows })
    ptys[index].onData((data) => window.webContents.send('output', index, data))
  })
  ipcMain.on('input', (_, index, data) => ptys[index].write(data))
  const query = { count: String(programs.length), look: JSON.stringify(look) }
  window.loadFile(join(__dirname, 'index.html'), { query })
})
