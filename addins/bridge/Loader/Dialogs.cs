using System.Runtime.InteropServices;
using System.Text;

namespace Plumbline;

/// <summary>Sees a modal dialog from any thread: the main window is disabled, and another of its thread is visible and enabled.</summary>
public static class Dialogs
{
    private delegate bool Visit(IntPtr window, IntPtr unused);

    /// <summary>The dialog's title, or null if there is none.</summary>
    public static string? Over(IntPtr main)
    {
        if (main == IntPtr.Zero || IsWindowEnabled(main)) return null;
        string? title = null;
        EnumThreadWindows(GetWindowThreadProcessId(main, out _), (window, _) =>
        {
            if (window == main || !IsWindowVisible(window) || !IsWindowEnabled(window)) return true;
            // GetWindowText would send a message to the main thread, and wait for it.
            var text = new StringBuilder(256);
            title = InternalGetWindowText(window, text, text.Capacity) > 0 ? text.ToString() : "a dialog without a title";
            return text.Length == 0;
        }, IntPtr.Zero);
        return title;
    }

    [DllImport("user32.dll")]
    private static extern bool IsWindowEnabled(IntPtr window);

    [DllImport("user32.dll")]
    private static extern bool IsWindowVisible(IntPtr window);

    [DllImport("user32.dll")]
    private static extern uint GetWindowThreadProcessId(IntPtr window, out uint process);

    [DllImport("user32.dll")]
    private static extern bool EnumThreadWindows(uint thread, Visit visit, IntPtr unused);

    [DllImport("user32.dll", CharSet = CharSet.Unicode)]
    private static extern int InternalGetWindowText(IntPtr window, StringBuilder text, int capacity);
}
