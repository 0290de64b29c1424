"""A bare Coral driver on libusb, for testing the fake device. As a program, it runs its standard input as Python."""

import ctypes
import struct
import sys
import time

BOOTLOADER, RUNNING = (0x1A6E, 0x089A), (0x18D1, 0x9302)
INSTRUCTIONS, INPUT, PARAMETERS = range(3)

usb = ctypes.CDLL("libusb-1.0.so.0")
usb.libusb_open_device_with_vid_pid.restype = ctypes.c_void_p
usb.libusb_error_name.restype = ctypes.c_char_p


class UsbError(Exception):
    pass


def check(code):
    if code < 0:
        raise UsbError(usb.libusb_error_name(code).decode().removeprefix("LIBUSB_ERROR_"))
    return code


def poll(probe, what, tries):
    for _ in range(tries):
        if found := probe():
            return found
        time.sleep(0.005)
    raise UsbError(what)


class Client:
    def __init__(self, timeout_ms, tries):
        self.timeout_ms, self.tries, self.chunk = timeout_ms, tries, 1024
        self.handle = None
        check(usb.libusb_init(None))

    def look_afresh(self, identity):
        """No event tells of a device that has come back."""
        usb.libusb_close(self.handle)
        usb.libusb_exit(None)
        check(usb.libusb_init(None))
        self.handle = ctypes.c_void_p(usb.libusb_open_device_with_vid_pid(None, *identity))
        return self.handle

    def open(self, identity):
        poll(lambda: self.look_afresh(identity), "CANNOT_OPEN", self.tries)
        check(usb.libusb_claim_interface(self.handle, 0))

    def reset(self):
        usb.libusb_reset_device(self.handle)

    def control(self, request_type, request, value, index, data):
        buffer, setup = ctypes.create_string_buffer(data), (request_type, request, value, index)
        if check(usb.libusb_control_transfer(self.handle, *setup, buffer, len(data), self.timeout_ms)) < len(data):
            raise UsbError("SHORT")
        return buffer.raw[:-1]

    def transfer(self, endpoint, data):
        buffer, moved = ctypes.create_string_buffer(data), ctypes.c_int()
        function = usb.libusb_interrupt_transfer if endpoint == 0x83 else usb.libusb_bulk_transfer
        check(function(self.handle, endpoint, buffer, len(data), ctypes.byref(moved), self.timeout_ms))
        return buffer.raw[: moved.value]

    def download(self, number, block):
        self.control(0x21, 1, number, 0, block)
        if self.control(0xA1, 3, 0, 0, bytes(6))[::4] != bytes([0, 5 if block else 2]):
            raise UsbError("DFU_STATUS")

    def boot(self, firmware):
        self.open(BOOTLOADER)
        for number, block in enumerate([*(firmware[at : at + 256] for at in range(0, len(firmware), 256)), b""]):
            self.download(number, block)
        self.reset()
        self.open(RUNNING)

    def access(self, request_type, address, value=0):
        narrow = address >> 16 == 1
        data = value.to_bytes(4 if narrow else 8, "little")
        return int.from_bytes(self.control(request_type, narrow, address & 0xFFFF, address >> 16, data), "little")

    def read(self, address):
        return self.access(0xC0, address)

    def write(self, value, *addresses):
        for address in addresses:
            self.access(0x40, address, value)

    def modify(self, address, clear, bits=0):
        self.write(self.read(address) & ~clear | bits, address)

    def wait(self, address, mask, bits):
        poll(lambda: self.read(address) & mask == bits, "POLL", self.tries)

    def wake(self):
        self.modify(0x1A30C, 0x3F00)
        if self.read(0x1A314) >> 18 & 3 == 1:
            self.modify(0x1A314, 0xC0000, 0x80000)
        if self.read(0x1A318) >> 22 & 3 != 3:
            self.modify(0x1A318, 0, 0xC00000)
            self.wait(0x1A318, 0x300, 0x200)
            self.write(0xF, 0x1907C)
            self.write(0, 0x1907C)
        self.modify(0x1A318, 0xF0C00000, 0x50800000)
        self.wait(0x1A318, 0x300, 0)

    def select_tiles(self):
        self.write(0x7F, 0x48788)
        self.wait(0x48788, -1, 0x7F)

    def bring_up(self):
        self.wake()
        self.wait(0x44018, -1, 0)
        self.write(1, 0x4A000)
        self.select_tiles()
        self.write(0x1E02, 0x40020)
        self.modify(0x1A314, 0xC0000, 0x40000)
        self.read(0x1A000)
        self.write(0xF0, 0x4C148)
        self.write(0, 0x4C160)
        self.write(self.chunk // 8, 0x4C058)
        self.write(1, 0x44018, 0x44158, 0x44198, 0x441D8, 0x44218)
        self.select_tiles()
        self.write(1, 0x400C0, 0x40150, 0x40110, 0x40250, 0x40298, 0x402E0, 0x40328, 0x40190, 0x401D0, 0x40210)
        self.write(1, 0x4C060, 0x4C070, 0x4C080, 0x4C090, 0x4C0A0)
        self.modify(0x1A0D4, 0, 1 << 31)
        self.modify(0x1A704, 0x770000)
        self.modify(0x1A33C, 0xF0000)
        self.write(1, 0x1A500, 0x1A600)
        self.write(3, 0x1A558, 0x1A658)
        self.modify(0x1A0D8, 0, 1 << 31)

    def attach(self):
        self.open(RUNNING)
        self.reset()

    def start(self):
        self.attach()
        self.bring_up()

    def send(self, tag, payload):
        self.transfer(1, struct.pack("<II", len(payload), tag))
        for at in range(0, len(payload), 1 << 20):
            self.transfer(1, payload[at : at + (1 << 20)])

    def event(self):
        if self.transfer(0x82, bytes(16)) != struct.pack("<QII", 0, 0, 4):
            raise UsbError("EVENT")

    def load(self, dense, blob=None):
        self.send(INSTRUCTIONS, dense.pc)
        self.send(PARAMETERS, blob or dense.blob)
        self.event()

    def feed(self, dense):
        self.send(INSTRUCTIONS, dense.eo)
        self.send(INPUT, bytes(k % 251 for k in range(dense.k)))

    def run(self, dense):
        self.feed(dense)
        output = b""
        while len(output) < dense.n:
            output += self.transfer(0x81, bytes(self.chunk))
        self.event()
        return output


def attempt(action, *args):
    """Prints what comes of it."""
    try:
        print(action(*args))
    except UsbError as error:
        print(error)


if __name__ == "__main__":
    attempt(exec, sys.stdin.read(), globals())
