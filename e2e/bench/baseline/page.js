const query = new URLSearchParams(location.search)
const look = JSON.parse(query.get('look'))

const terminals = Array.from({ length: Number(query.get('count')) }, (_, index) => {
  const element = document.body.appendChild(document.createElement('div'))
  const terminal = new window.Terminal(look)
  terminal.open(element)
  terminal.onData((data) => window.ptys.write(index, data))
  window.ptys.open(index)
  // The benchmark finds a terminal here as it does in Muster.
  element.dataset.terminal = `peer-${index}`
  element.terminal = terminal
  return terminal
})
window.ptys.onOutput((index, data) => terminals[index].write(data))
