"""Writes a line for each UDP or TCP packet on any interface: the protocol, the sender, the port it goes to, its bytes.

tcpdump insists on changing its user, which a namespace with one user does not allow.
"""

import socket
import sys

EVERY_PROTOCOL = socket.htons(3)
IPV4, IPV6 = 0x0800, 0x86DD

tap = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, EVERY_PROTOCOL)
with open(sys.argv[1], "w", buffering=1) as out:
    print("listening", flush=True)
    while True:
        packet, (_, kind, *_) = tap.recvfrom(1 << 17)
        if kind == IPV4:
            protocol, sender, start = packet[9], socket.inet_ntop(socket.AF_INET, packet[12:16]), (packet[0] & 15) * 4
        elif kind == IPV6:
            protocol, sender, start = packet[6], socket.inet_ntop(socket.AF_INET6, packet[8:24]), 40
        else:
            continue
        if name := {socket.IPPROTO_UDP: "udp", socket.IPPROTO_TCP: "tcp"}.get(protocol):
            port = int.from_bytes(packet[start + 2 : start + 4], "big")
            print(name, "from", sender, "to port", port, packet[start:].hex(), file=out)
