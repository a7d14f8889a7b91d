// What the loader names in RevitAPI.dll, to compile against. It is never shipped, and a test holds it to the real signatures.
namespace Autodesk.Revit.ApplicationServices
{
    public class Application
    {
        private Application() { }

        public string VersionNumber => throw null!;
    }

    public class ControlledApplication
    {
        private ControlledApplication() { }

        public string VersionNumber => throw null!;
    }
}

namespace Autodesk.Revit.Attributes
{
    public enum TransactionMode
    {
        Manual = 1,
    }

    public class TransactionAttribute : Attribute
    {
        public TransactionAttribute(TransactionMode mode) { }
    }
}

namespace Autodesk.Revit.DB
{
    public class CategorySet;

    public class ElementSet;
}
