using System.IO.Pipes;
using System.Runtime.InteropServices;
using System.Security.AccessControl;
using System.Security.Principal;
using System.Text;

namespace Plumbline;

/// <summary>Folders and pipes that no other account can open.</summary>
internal static class UserOnly
{
    private const int BufferBytes = 1 << 16;
    private const int OwnerOnly = 0b111_000_000;

#if NET
    [System.Runtime.Versioning.SupportedOSPlatformGuard("windows")]
#endif
    public static bool Windows => Environment.OSVersion.Platform == PlatformID.Win32NT;

    /// <summary>Leaves a folder that exists as it is. On Windows a new one inherits its permissions; elsewhere it is private from the first.</summary>
    public static void Create(string path)
    {
        if (Directory.Exists(path)) return;
        if (!Windows)
        {
            Create(Path.GetDirectoryName(path)!);
            if (mkdir(Native(path), OwnerOnly) == 0) return;
        }
        Directory.CreateDirectory(path);
    }

    public static void Folder(string path)
    {
        Create(path);
        if (Windows)
        {
            var security = new DirectorySecurity();
            var inherited = InheritanceFlags.ContainerInherit | InheritanceFlags.ObjectInherit;
            security.SetAccessRuleProtection(true, false);
            security.AddAccessRule(new(WindowsIdentity.GetCurrent().User!, FileSystemRights.FullControl, inherited, PropagationFlags.None, AccessControlType.Allow));
            new DirectoryInfo(path).SetAccessControl(security);
        }
        else if (chmod(Native(path), OwnerOnly) != 0)
        {
            throw new IOException($"Cannot make {path} private.");
        }
    }

    /// <summary>
    /// Spelt out, because .NET Framework lacks CurrentUserOnly, and .NET's also turns away the same user at another elevation.
    /// Elsewhere than on Windows the pipe is a socket, which its folder protects.
    /// </summary>
    public static NamedPipeServerStream Pipe(string name, bool first)
    {
        const int Any = NamedPipeServerStream.MaxAllowedServerInstances;
        const PipeTransmissionMode Bytes = PipeTransmissionMode.Byte;
        if (!Windows) return new(name, PipeDirection.InOut, Any, Bytes, PipeOptions.Asynchronous);
        var security = new PipeSecurity();
        security.AddAccessRule(new(WindowsIdentity.GetCurrent().User!, PipeAccessRights.FullControl, AccessControlType.Allow));
        security.AddAccessRule(new(new SecurityIdentifier(WellKnownSidType.NetworkSid, null), PipeAccessRights.FullControl, AccessControlType.Deny));
#if NET
        var options = PipeOptions.Asynchronous | (first ? PipeOptions.FirstPipeInstance : 0);
        return NamedPipeServerStreamAcl.Create(name, PipeDirection.InOut, Any, Bytes, options, BufferBytes, BufferBytes, security);
#else
        // .NET Framework cannot ask for the first instance. Nobody can have taken the name, which is random and not yet published.
        return new(name, PipeDirection.InOut, Any, Bytes, PipeOptions.Asynchronous, BufferBytes, BufferBytes, security);
#endif
    }

    private static byte[] Native(string path) => Encoding.UTF8.GetBytes(path + '\0');

    [DllImport("libc")]
    private static extern int mkdir(byte[] path, int mode);

    [DllImport("libc")]
    private static extern int chmod(byte[] path, int mode);
}
