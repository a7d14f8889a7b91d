// The small types of the API, in the shapes that the binder must cope with: structs, enums and static factories.
namespace Autodesk.AutoCAD.Runtime
{
    public interface IExtensionApplication
    {
        void Initialize();

        void Terminate();
    }

    public sealed class ExtensionApplicationAttribute(Type entryPointType) : Attribute
    {
        public Type Type => entryPointType;
    }

    public sealed class RXClass(string dxfName)
    {
        public string DxfName => dxfName;
    }
}

namespace Autodesk.AutoCAD.Geometry
{
    public readonly struct Point3d(double x, double y, double z)
    {
        public double X => x;

        public double Y => y;

        public double Z => z;
    }

    public readonly struct Point2d(double x, double y)
    {
        public double X => x;

        public double Y => y;
    }

    public readonly struct Vector3d(double x, double y, double z)
    {
        public double X => x;

        public double Y => y;

        public double Z => z;
    }
}

namespace Autodesk.AutoCAD.Colors
{
    public enum ColorMethod { ByLayer, ByBlock, ByAci }

    public enum TransparencyMethod { ByLayer, ByBlock, ByAlpha }

    public sealed class Color(ColorMethod method, short index)
    {
        public short ColorIndex => index;

        public bool IsByLayer => method == ColorMethod.ByLayer;

        public bool IsByBlock => method == ColorMethod.ByBlock;

        public bool IsByColor => false;

        public static Color FromColorIndex(ColorMethod method, short index) => new(method, index);
    }

    public readonly struct Transparency
    {
        private readonly TransparencyMethod method;

        public Transparency(byte alpha) => (method, Alpha) = (TransparencyMethod.ByAlpha, alpha);

        public Transparency(TransparencyMethod method) => this.method = method;

        public byte Alpha { get; }

        public bool IsByAlpha => method == TransparencyMethod.ByAlpha;

        public bool IsByBlock => method == TransparencyMethod.ByBlock;
    }
}

namespace Autodesk.AutoCAD.DatabaseServices
{
    public enum OpenMode { ForRead, ForWrite }

    public enum LineWeight { ByLineWeightDefault = -3, ByBlock, ByLayer, LineWeight035 = 35 }

    public enum UnitsValue { Meters = 6 }

    public enum DwgVersion { AC1032 }

    public enum PlotType { Layout }

    public enum PlotRotation { Degrees000 }

    public enum StdScaleType { ScaleToFit }

    public readonly struct CustomScale;

    public readonly struct Handle(long value)
    {
        public long Value => value;

        public override string ToString() => value.ToString("X");
    }

    public readonly struct ObjectId(DBObject target)
    {
        public DBObject Target => target;

        public Handle Handle => target.Handle;

        public bool IsNull => target == null;

        public bool IsErased => target.Erased;

        public bool IsEffectivelyErased => target.Erased;

        public Runtime.RXClass ObjectClass => new(target.Dxf);
    }

    public delegate void ObjectEventHandler(object sender, ObjectEventArgs e);

    public delegate void ObjectErasedEventHandler(object sender, ObjectErasedEventArgs e);

    public delegate void SystemVariableChangedEventHandler(object sender, SystemVariableChangedEventArgs e);

    public sealed class ObjectEventArgs(DBObject changed) : EventArgs
    {
        public DBObject DBObject => changed;
    }

    public sealed class ObjectErasedEventArgs(DBObject changed) : EventArgs
    {
        public DBObject DBObject => changed;
    }

    public sealed class SystemVariableChangedEventArgs : EventArgs;

    // The script asks whether an entity is one of these.
    public class DBPoint : Entity;

    public class Polyline3d : Entity;

    public class Dimension : Entity;

    public class Table : Entity;

    public class MLeader : Entity;

    public class Viewport : Entity;

    public class Spline : Entity;

    public class Ellipse : Entity;

    public class Leader : Entity;

    public class Solid : Entity;

    public class Face : Entity;

    public class Ray : Entity;

    public class Xline : Entity;
}
