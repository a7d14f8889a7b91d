using System.Text;

namespace Plumbline;

internal enum Kind : byte
{
    Hello = 1,
    Proof,
    Call,
    Cancel,
    Answer,
    Refusal,
}

/// <summary>One message, laid out as in docs/bridge.md. Each part is a string, or an array of bytes, ints or doubles.</summary>
internal sealed class Frame(Kind kind, uint id, params object[] parts)
{
    public const int MaxBytes = 256 << 20;
    private const int SliceBytes = 1 << 20;
    private const int MaxParts = byte.MaxValue;
    private static readonly Type[] PartTypes = [typeof(string), typeof(byte[]), typeof(int[]), typeof(double[])];
    private static readonly int[] ItemBytes = [1, 1, 4, 8];

    public Kind Kind { get; } = kind;

    public uint Id { get; } = id;

    public object[] Parts { get; } = parts;

    public static Refusal TooLarge(int limit) => new("too_large", $"A message may hold at most {limit} bytes.");

    public static Refusal Malformed(string fault) => new("invalid_input", $"The message {fault}.");

    public static bool CanHold(object part) => PartTypes.Contains(part.GetType());

    public T Part<T>(int at) => at < Parts.Length && Parts[at] is T part ? part : throw Malformed($"lacks its part {at + 1}");

    /// <summary>Sizes are checked before anything is allocated. A stream that ends throws, so half a frame is never acted on.</summary>
    public static Frame Read(Stream stream, int limit)
    {
        var head = Fill(stream, 6);
        var table = Fill(stream, head[1] * 5);
        var sizes = Enumerable.Range(0, head[1]).Select(at => (Type: table[at * 5], Bytes: BitConverter.ToUInt32(table, at * 5 + 1))).ToList();
        if (sizes.Sum(size => (long)size.Bytes) > limit) throw TooLarge(limit);
        if (sizes.Any(size => size.Type >= PartTypes.Length || size.Bytes % ItemBytes[size.Type] != 0)) throw Malformed("has a part of no known type");
        return new Frame((Kind)head[0], BitConverter.ToUInt32(head, 2), [.. sizes.Select(size => Decode(size.Type, Fill(stream, (int)size.Bytes)))]);
    }

    /// <summary>The pieces to give to <see cref="Write"/>. Arrays are not copied.</summary>
    public Array[] Encode()
    {
        var payloads = Parts.Select(part => part is string text ? Encoding.UTF8.GetBytes(text) : (Array)part).ToList();
        if (payloads.Sum(payload => (long)Buffer.ByteLength(payload)) > MaxBytes) throw TooLarge(MaxBytes);
        if (Parts.Length > MaxParts) throw Malformed($"has more than {MaxParts} parts");
        List<byte> head = [(byte)Kind, (byte)Parts.Length, .. BitConverter.GetBytes(Id)];
        for (var at = 0; at < Parts.Length; at++)
        {
            head.Add(checked((byte)Array.IndexOf(PartTypes, Parts[at].GetType())));
            head.AddRange(BitConverter.GetBytes(Buffer.ByteLength(payloads[at])));
        }
        return [head.ToArray(), .. payloads];
    }

    public static void Write(Stream stream, Array[] pieces)
    {
        var slice = new byte[Math.Min(pieces.Sum(Buffer.ByteLength), SliceBytes)];
        var filled = 0;
        foreach (var piece in pieces)
        {
            for (int offset = 0, count; offset < Buffer.ByteLength(piece); offset += count)
            {
                count = Math.Min(Buffer.ByteLength(piece) - offset, slice.Length - filled);
                Buffer.BlockCopy(piece, offset, slice, filled, count);
                filled = (filled + count) % slice.Length;
                if (filled == 0) stream.Write(slice, 0, slice.Length);
            }
        }
        if (filled > 0) stream.Write(slice, 0, filled);
    }

    private static object Decode(byte type, byte[] bytes)
    {
        if (type == 0) return Encoding.UTF8.GetString(bytes);
        var items = Array.CreateInstance(PartTypes[type].GetElementType()!, bytes.Length / ItemBytes[type]);
        Buffer.BlockCopy(bytes, 0, items, 0, bytes.Length);
        return items;
    }

    private static byte[] Fill(Stream stream, int count)
    {
        var bytes = new byte[count];
        for (var filled = 0; filled < count;)
        {
            var got = stream.Read(bytes, filled, count - filled);
            filled += got > 0 ? got : throw new EndOfStreamException();
        }
        return bytes;
    }
}
