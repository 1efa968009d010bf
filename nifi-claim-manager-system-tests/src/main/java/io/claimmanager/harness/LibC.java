package io.claimmanager.harness;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.ptr.IntByReference;

/** The Linux calls that Java lacks. */
interface LibC extends Library {
    LibC INSTANCE = Native.load(Platform.C_LIBRARY_NAME, LibC.class);

    int geteuid();

    int open(String path, int flags) throws LastErrorException;

    void ioctl(int descriptor, NativeLong request, IntByReference argument) throws LastErrorException;

    void close(int descriptor) throws LastErrorException;

    void kill(int pid, int signal) throws LastErrorException;

    void unshare(int flags) throws LastErrorException;
}
