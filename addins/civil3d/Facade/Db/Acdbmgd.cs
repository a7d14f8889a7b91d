// What the loader is compiled against in place of Autodesk's assembly. It is never shipped, and a test holds it to the signature index.
namespace Autodesk.AutoCAD.Runtime
{
    public interface IExtensionApplication
    {
        void Initialize();

        void Terminate();
    }

    public sealed class ExtensionApplicationAttribute : Attribute
    {
        public ExtensionApplicationAttribute(Type entryPointType) { }
    }
}

namespace Autodesk.AutoCAD.DatabaseServices
{
    public delegate void ObjectEventHandler(object sender, ObjectEventArgs e);

    public delegate void ObjectErasedEventHandler(object sender, ObjectErasedEventArgs e);

    public delegate void SystemVariableChangedEventHandler(object sender, SystemVariableChangedEventArgs e);

    public sealed class Database
    {
        private Database() { }

        public event ObjectEventHandler ObjectAppended { add { } remove { } }

        public event ObjectEventHandler ObjectModified { add { } remove { } }

        public event ObjectEventHandler ObjectUnappended { add { } remove { } }

        public event ObjectEventHandler ObjectReappended { add { } remove { } }

        public event ObjectErasedEventHandler ObjectErased { add { } remove { } }

        public event SystemVariableChangedEventHandler SystemVariableChanged { add { } remove { } }
    }

    public class DBObject
    {
        private DBObject() { }
    }

    public class Transaction
    {
        private Transaction() { }
    }

    public sealed class ObjectEventArgs : EventArgs
    {
        private ObjectEventArgs() { }

        public DBObject DBObject => throw null!;
    }

    public sealed class ObjectErasedEventArgs : EventArgs
    {
        private ObjectErasedEventArgs() { }

        public DBObject DBObject => throw null!;
    }

    public sealed class SystemVariableChangedEventArgs : EventArgs
    {
        private SystemVariableChangedEventArgs() { }
    }
}
