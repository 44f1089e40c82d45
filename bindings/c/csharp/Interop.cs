// Carries texts, arrays, handles and errors between C# and the library, with no `unsafe` code.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tileloom
{
    /// <summary>How a call ended. tileloom.h describes each.</summary>
    public enum Status
    {
        Ok, Absent, BadHandle, NullPointer, BadText, UnknownName, OutOfRange, Misfit, BadPack, BadSave, PackChanged,
        SolverFailed, Panic,
    }

    /// <summary>A call that the library refused.</summary>
    public sealed class TileloomException : Exception
    {
        public readonly Status Status;

        internal TileloomException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>Something in the library. Dispose of it, since the garbage collector cannot see its size.</summary>
    public abstract class NativeObject : SafeHandle
    {
        internal NativeObject(IntPtr id) : base(IntPtr.Zero, true) { SetHandle(id); }

        /// <summary>How many have not been freed, for finding leaks.</summary>
        public static long Count => (long)Native.tl_handle_count();

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.tl_free(handle) == Status.Ok;

        // Copies memory that this owns, which no other thread can free meanwhile.
        internal T[] Copy<T>(RawArray array) where T : struct
        {
            var isHeld = false;
            try
            {
                DangerousAddRef(ref isHeld);
                return Interop.Copy<T>(array);
            }
            finally
            {
                if (isHeld) DangerousRelease();
            }
        }
    }

    // Keeps arrays in their places until it is disposed of.
    sealed class Pinned : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();

        public IntPtr Address(Array array)
        {
            if (array == null) return IntPtr.Zero;
            pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        public RawArray Items(Array array) => new RawArray { Items = Address(array), Count = (IntPtr)array.Length };

        public void Dispose() => pins.ForEach(pin => pin.Free());
    }

    static class Interop
    {
        static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);
        static readonly ConcurrentDictionary<long, string> Names = new ConcurrentDictionary<long, string>();
        // Marshal.Copy reaches only arrays of numbers, so structs pass through this.
        [ThreadStatic] static byte[] buffer;

        public static void CheckAbi()
        {
            if (Native.tl_abi() != Native.Abi)
                throw new NotSupportedException($"the library has ABI {Native.tl_abi()}, and this code {Native.Abi}");
        }

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new TileloomException(status, Text(Native.tl_message()));
        }

        public static bool IsPresent(Status status)
        {
            if (status != Status.Absent) Check(status);
            return status == Status.Ok;
        }

        public static byte[] Utf8(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new TileloomException(Status.BadText, "a text has a zero in it");
            try
            {
                return StrictUtf8.GetBytes(text + "\0");
            }
            catch (EncoderFallbackException)
            {
                throw new TileloomException(Status.BadText, "a text has half of a surrogate pair in it");
            }
        }

        // A negative number would wrap round to a huge one, which is a valid radius or count.
        public static uint Unsigned(int value, string name) =>
            value >= 0 ? (uint)value : throw new TileloomException(Status.OutOfRange, $"`{name}` cannot be {value}");

        public static string Text(IntPtr text)
        {
            if (text == IntPtr.Zero) return null;
            var length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return StrictUtf8.GetString(bytes);
        }

        // For a text that lasts as long as the library. Reading one again makes no garbage.
        public static string Name(IntPtr text) => Names.GetOrAdd((long)text, address => Text((IntPtr)address));

        public static T[] Copy<T>(RawArray array) where T : struct
        {
            if (array.Count == IntPtr.Zero) return Array.Empty<T>();
            var items = new T[(int)array.Count];
            var size = (long)items.Length * Marshal.SizeOf<T>();
            var bytes = buffer ?? (buffer = new byte[1 << 14]);
            var pin = GCHandle.Alloc(items, GCHandleType.Pinned);
            for (long done = 0; done < size; done += bytes.Length)
            {
                var length = (int)Math.Min(bytes.Length, size - done);
                Marshal.Copy((IntPtr)((long)array.Items + done), bytes, 0, length);
                Marshal.Copy(bytes, 0, (IntPtr)((long)pin.AddrOfPinnedObject() + done), length);
            }
            pin.Free();
            return items;
        }

        public static T[] Each<TRaw, T>(RawArray array, Converter<TRaw, T> convert) where TRaw : struct =>
            Array.ConvertAll(Copy<TRaw>(array), convert);

        public static string[] Texts(RawArray array) => Each<IntPtr, string>(array, Text);

        public static Dictionary<string, double> Values(RawArray array)
        {
            var values = new Dictionary<string, double>();
            foreach (var value in Copy<RawValue>(array)) values[Text(value.Name)] = value.Value;
            return values;
        }

        // Reads a result, and frees it.
        public static T Take<TRaw, T>(IntPtr handle, TRaw raw, Converter<TRaw, T> read)
        {
            try
            {
                return read(raw);
            }
            finally
            {
                Native.tl_free(handle);
            }
        }

        public static T[] Take<T>(RawList list) where T : struct =>
            Take(list.Handle, list.Array, array => Copy<T>(array));

        public static T[] Take<TRaw, T>(RawList list, Converter<TRaw, T> convert) where TRaw : struct =>
            Take(list.Handle, list.Array, array => Each(array, convert));
    }
}
