const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('ptys', {
  open: (index) => ipcRenderer.send('open', index),
  write: (index, data) => ipcRenderer.send('input', index, data),
  onOutput: (listener) => ipcRenderer.on('output', (_, index, data) => listener(index, data)),
})
