import { highlight } from './highlight'

self.onmessage = ({ data, ports }: MessageEvent<{ code: string; language: string }>) =>
  ports[0]?.postMessage(highlight(data.code, data.language))
