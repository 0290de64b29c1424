"""Just enough of a driver to misuse the fake Coral. As a program, it runs its standard input as Python."""

import ctypes
import sys

BOOTLOADER, RUNNING = (0x1A6E, 0x089A), (0x18D1, 0x9302)
TIMEOUT_MS = 60000

usb = ctypes.CDLL("libusb-1.0.so.0")
usb.libusb_open_device_with_vid_pid.restype = ctypes.c_void_p


class Client:
    """It heeds no failure, since the fake stalls what it objects to."""

    def __init__(self, identity):
        assert usb.libusb_init(None) == 0
        self.handle = ctypes.c_void_p(usb.libusb_open_device_with_vid_pid(None, *identity))
        assert self.handle and usb.libusb_claim_interface(self.handle, 0) == 0

    def reset(self):
        usb.libusb_reset_device(self.handle)
        return self

    def control(self, request_type, request, value, index, data):
        buffer = ctypes.create_string_buffer(data)
        usb.libusb_control_transfer(self.handle, request_type, request, value, index, buffer, len(data), TIMEOUT_MS)

    def write(self, address, value):
        narrow = address >> 16 == 1
        self.control(0x40, narrow, address & 0xFFFF, address >> 16, value.to_bytes(4 if narrow else 8, "little"))

    def send(self, data):
        usb.libusb_bulk_transfer(self.handle, 1, data, len(data), ctypes.byref(ctypes.c_int()), TIMEOUT_MS)


if __name__ == "__main__":
    exec(sys.stdin.read())
