// What the loader is compiled against in place of Autodesk's assembly. It is never shipped, and a test holds it to the signature index.
namespace Autodesk.AutoCAD.Runtime
{
    [Flags]
    public enum CommandFlags
    {
        Modal = 0,
        UsePickSet = 2,
        Redraw = 4,
        NoHistory = 8388608,
        NoUndoMarker = 16777216,
    }

    public sealed class CommandClassAttribute : Attribute
    {
        public CommandClassAttribute(Type name) { }
    }

    public sealed class CommandMethodAttribute : Attribute
    {
        public CommandMethodAttribute(string globalName, CommandFlags flags) { }
    }
}

namespace Autodesk.AutoCAD.Windows
{
    public class Window
    {
        private Window() { }

        public IntPtr Handle => throw null!;
    }
}

namespace Autodesk.AutoCAD.ApplicationServices
{
    public delegate void DocumentCollectionEventHandler(object sender, DocumentCollectionEventArgs e);

    public sealed class DocumentCollectionEventArgs : EventArgs
    {
        private DocumentCollectionEventArgs() { }

        public Document Document => throw null!;
    }

    public sealed class DocumentCollection
    {
        private DocumentCollection() { }

        public event DocumentCollectionEventHandler DocumentCreated { add { } remove { } }

        public Document? MdiActiveDocument => throw null!;

        public System.Collections.IEnumerator GetEnumerator() => throw null!;
    }

    public sealed class Document
    {
        private Document() { }

        public DatabaseServices.Database Database => throw null!;

        public void SendStringToExecute(string command, bool activate, bool wrapUpInactiveDoc, bool echoCommand) { }
    }

    public sealed class DocumentLock
    {
        private DocumentLock() { }
    }
}

namespace Autodesk.AutoCAD.ApplicationServices.Core
{
    public class Application
    {
        private Application() { }

        public static event EventHandler Idle { add { } remove { } }

        public static DocumentCollection DocumentManager => throw null!;

        public static Windows.Window? MainWindow => throw null!;

        public static object GetSystemVariable(string name) => throw null!;
    }
}
