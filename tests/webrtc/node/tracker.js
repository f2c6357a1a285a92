// bittorrent-tracker on WebSocket alone. It prints its port, and then each message that it is sent.

import { readFileSync } from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import { parseArgs } from 'node:util'
import Tracker from 'bittorrent-tracker/server'
import { WebSocketServer } from 'ws'

const text = { type: 'string' }
const { values: given } = parseArgs({
  options: { host: text, port: text, pem: text, whitelist: text, strict: { type: 'boolean' } }
})

const filter = (hash, _, done) => done(given.whitelist && hash !== given.whitelist ? new Error('not listed') : null)
const tracker = new Tracker({ udp: false, http: false, stats: false, ws: { noServer: true }, filter })

// As aquatic does, --strict passes on an answer only once, and only to an offer that the tracker has seen.
const offers = new Set()
function passes (message) {
  for (const offer of message.offers ?? []) offers.add(message.peer_id + offer.offer_id)
  return !given.strict || !message.answer || offers.delete(message.to_peer_id + message.offer_id)
}

const pem = given.pem && readFileSync(given.pem)
const server = pem ? https.createServer({ key: pem, cert: pem }) : http.createServer()
new WebSocketServer({ server }).on('connection', (socket, request) => {
  const emit = socket.emit.bind(socket)
  socket.emit = (event, ...data) => {
    if (event !== 'message') return emit(event, ...data)
    console.log(`${data[0]}`)
    return passes(JSON.parse(data[0])) && emit(event, ...data)
  }
  socket.upgradeReq = request
  tracker.onWebSocketConnection(socket)
})
server.listen(Number(given.port ?? 0), given.host ?? '127.0.0.1', () => console.log(`port ${server.address().port}`))
