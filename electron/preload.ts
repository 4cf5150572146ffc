import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Preloaded } from '#shared/desktop'
import { CHANNELS, DEMO_ARGUMENT } from './desktop/channels'

const preloaded: Preloaded<File> = {
  platform: process.platform === 'darwin' ? 'mac' : 'linux',
  demo: process.argv.includes(DEMO_ARGUMENT),
  call: (name, params) => ipcRenderer.invoke(CHANNELS.call, name, params),
  signal: (name, params) => ipcRenderer.send(CHANNELS.signal, name, params),
  listen: (listener) => {
    ipcRenderer.on(CHANNELS.event, (_event, name, payload) => listener(name, payload))
  },
  pathOf: (file) => webUtils.getPathForFile(file),
}

contextBridge.exposeInMainWorld('muster', preloaded)
