using System.Runtime.CompilerServices;
using System.Security.Cryptography;

namespace Plumbline;

internal static class Secrets
{
    /// <summary>256 random bits.</summary>
    public static byte[] Random()
    {
        var bytes = new byte[32];
        using var source = RandomNumberGenerator.Create();
        source.GetBytes(bytes);
        return bytes;
    }

    public static string Hex(byte[] bytes) => string.Concat(bytes.Select(one => one.ToString("x2")));

    public static string Hash(byte[] bytes)
    {
        using var sha = SHA256.Create();
        return Hex(sha.ComputeHash(bytes));
    }

    /// <summary>Takes the same time wherever the two differ. .NET Framework has no such comparison of its own.</summary>
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    public static bool Same(byte[] expected, byte[] given)
    {
        if (expected.Length != given.Length) return false;
        var difference = 0;
        for (var at = 0; at < expected.Length; at++) difference |= expected[at] ^ given[at];
        return difference == 0;
    }
}
