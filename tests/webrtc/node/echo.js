// A peer on libdatachannel, written from docs/mesh.md. It sends each message back on its channel, after that channel's
// number. Usage: echo.js TRACKER GAME ROOM KEY offer|answer

import crypto from 'node:crypto'
import rtc from 'node-datachannel'
import WebSocket from 'ws'

const [url, game, room, roomKey, role] = process.argv.slice(2)
const newId = () => crypto.randomBytes(10).toString('hex')
const stretch = (secret, salt) => crypto.scryptSync(secret, salt, 32, { N: 32768, r: 8, p: 1, maxmem: 64 << 20 })
const name = `${Buffer.byteLength(game)} ${game} ${room}`
const infoHash = stretch(name, 'forkpoint room').toString('hex').slice(0, 20)
const key = stretch(roomKey, `forkpoint key ${name}`)
const self = newId()
const socket = new WebSocket(url)
const links = new Map()

function post (to, note) {
  const header = `fp1.${self}.${to}.`
  const nonce = crypto.randomBytes(12)
  const cipher = crypto.createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(header))
  const box = Buffer.concat([nonce, cipher.update(JSON.stringify(note)), cipher.final(), cipher.getAuthTag()])
  const offers = [{ offer_id: newId(), offer: { type: 'offer', sdp: header + box.toString('base64') } }]
  socket.send(JSON.stringify({ action: 'announce', info_hash: infoHash, peer_id: self, numwant: 1, offers }))
}

function unseal (text) {
  const [, from, to, encoded] = text.split('.')
  const box = Buffer.from(encoded, 'base64')
  const cipher = crypto.createDecipheriv('aes-256-gcm', key, box.subarray(0, 12))
  cipher.setAAD(Buffer.from(`fp1.${from}.${to}.`)).setAuthTag(box.subarray(-16))
  return { from, ...JSON.parse(Buffer.concat([cipher.update(box.subarray(12, -16)), cipher.final()])) }
}

// libdatachannel has neither UPnP nor mDNS.
function connect (peer, link, offer) {
  const connection = new rtc.PeerConnection(link, { iceServers: [], bindAddress: '127.0.0.1' })
  connection.onGatheringStateChange(state => {
    if (state !== 'complete') return
    const { type, sdp } = connection.localDescription()
    post(peer, { kind: type, link, sdp })
  })
  if (offer) connection.setRemoteDescription(offer, 'offer')
  const channels = [{ id: 0 }, { id: 1, unordered: true, maxRetransmits: 0 }].map(options => {
    const channel = connection.createDataChannel('', { negotiated: true, ...options })
    channel.onMessage(message => channel.sendMessageBinary(Buffer.concat([Buffer.from(`${options.id}`), Buffer.from(message)])))
    channel.onClosed(() => console.log(`closed ${options.id}`))
    return channel
  })
  links.set(link, { connection, channels })
}

socket.on('open', () => post('', { kind: 'call' }))
socket.on('message', data => {
  const { offer, answer } = JSON.parse(data)
  if (!offer && !answer) return
  const { from, kind, link, sdp } = unseal((offer ?? answer).sdp)
  if (kind === 'call') post(from, { kind: 'here' })
  if (role === 'offer' && links.size === 0) connect(from, newId())
  if (kind === 'offer' && !links.has(link)) connect(from, link, sdp)
  if (kind === 'answer' && !links.get(link).connection.remoteDescription()) links.get(link).connection.setRemoteDescription(sdp, 'answer')
})
