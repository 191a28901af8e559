#include "proto/system/socket.h"

#include "box2d/base/error.h"

#include <mswsock.h>

/* mingw's headers lack it. */
#ifndef SIO_UDP_NETRESET
#define SIO_UDP_NETRESET _WSAIOW(IOC_VENDOR, 15)
#endif

/* About what Linux gives a socket. Windows' 64 KB would overflow in one long frame while a level arrives. */
enum { RECEIVE_BUFFER_BYTES = 256 << 10 };

static BOOL CALLBACK start_winsock(INIT_ONCE* once, void* parameter, void** context)
{
    (void)once, (void)parameter, (void)context;
    WSADATA data;
    return WSAStartup(MAKEWORD(2, 2), &data) == 0;
}

/* A failure shows in the next call. Winsock is never stopped, since a DLL may not do that as it is unloaded. */
void sockets_start(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, start_winsock, NULL, NULL);
}

static bool set_mode(SOCKET socket, DWORD mode, DWORD value)
{
    DWORD returned = 0;
    return WSAIoctl(socket, mode, &value, sizeof value, NULL, 0, &returned, NULL, NULL) == 0;
}

int socket_open(int family, rtk_error* error)
{
    sockets_start();
    SOCKET opened = WSASocketW(family, SOCK_DGRAM, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    if (opened == INVALID_SOCKET || !set_mode(opened, FIONBIO, true)) {
        error_set(error, RTK_ERROR_SYSTEM, "cannot open a UDP socket: Winsock error %d", WSAGetLastError());
        closesocket(opened);
        return -1;
    }
    /* Or each ICMP answer, as from a server that is restarting, would fail a receive and so hold up what is behind. */
    set_mode(opened, SIO_UDP_CONNRESET, false);
    set_mode(opened, SIO_UDP_NETRESET, false);
    (void)setsockopt(opened, SOL_SOCKET, SO_RCVBUF, (const char*)&(int) { RECEIVE_BUFFER_BYTES }, sizeof(int));
    return (int)opened;
}

void socket_close(int socket)
{
    closesocket((SOCKET)socket);
}

void socket_send(int socket, const rtk_address* to, const void* datagram, size_t size)
{
    SocketAddress it = to_socket(to);
    (void)sendto((SOCKET)socket, datagram, (int)size, 0, &it.any, to->size);
}

bool socket_receive(int socket, rtk_address* from, void* buffer, size_t* size)
{
    SocketAddress it = { 0 };
    int length = sizeof it;
    int received = recvfrom((SOCKET)socket, buffer, (int)*size, 0, &it.any, &length);
    /* A datagram that was cut short fills the buffer, but counts as a failure. */
    if (received < 0 && WSAGetLastError() != WSAEMSGSIZE)
        return false;
    *from = from_socket(&it, (size_t)length);
    *size = received < 0 ? *size : (size_t)received;
    return true;
}
