// The shapes of the Autodesk APIs that a late binder gets wrong.
using System.Collections;

namespace StandIn;

public enum Category : long
{
    Walls = -2000011,
    Doors = -2000023,
}

[Flags]
public enum Sides
{
    A = 1,
    B = 2,
    C = 4,
}

public class Parameter
{
    public string Set(int value) => "int";

    public string Set(double value) => "double";

    public string Set(string? value) => "string";

    public string Set(ElementId? value) => "id";
}

public class Twin
{
    public string Set(double value) => "double";

    public string Set(int value) => "int";
}

public class ElementId(long value)
{
    public ElementId(int value) : this((long)value) => Made = "int";

    public ElementId(Category value) : this((long)value) => Made = "category";

    public string Made { get; } = "long";

    public long Value => value;

    public override bool Equals(object? other) => other is ElementId id && id.Value == value;

    public override int GetHashCode() => value.GetHashCode();
}

public class Element
{
    public virtual string Name { get; set; } = "plain";

    public double Height { get; set; } = 3;

    public string Kind => "element";

    public Element Next => new();

    [System.Runtime.CompilerServices.IndexerName("Parameter")]
    public string this[Category category] => $"of {category}";
}

public class Wall : Element
{
    public new string Kind => "wall";

    public double Width => 0.2;
}

public class ElementType : Element
{
    public override string Name
    {
        set => base.Name = value + "!";
    }
}

public class Map : IEnumerable
{
    public int Size => 2;

    public string this[string key] => $"entry {key}";

    IEnumerator IEnumerable.GetEnumerator() => new[] { "a", "b" }.GetEnumerator();
}

public interface ILoadOptions
{
    bool OnFound(bool inUse, out Sides sides);
}

public sealed class HostError() : Exception("Not open for write.")
{
    public Sides ErrorStatus => Sides.B;
}

public static class Shapes
{
    public static Element Hidden => new Wall();

    public static ICollection<int> Set => new HashSet<int> { 1, 2 };

    public static int Whole(int value) => value;

    public static Sides Flags(Sides sides) => sides;

    public static string Pick(Category category) => "category";

    public static string Pick(string name) => "string";

    public static string Take(Element element) => "element";

    public static string Take(Wall wall) => "wall";

    public static string TypeOf(object value) => value.GetType().Name;

    public static string Generic<T>(T value) => $"{typeof(T).Name} {value}";

    public static string OfClass(Type type) => type.Name;

    public static string Optional(int first, int second = 7) => $"{first} {second}";

    public static void StationOffset(double east, ref double station, ref double offset) => (station, offset) = (station + east, -east);

    public static bool Load(string path, out Element element) => (element = new() { Name = path }) != null;

    public static string Many(IList<ElementId> ids) => $"{ids.Count} ids";

    public static string Many(ICollection<Element> elements) => $"{elements.Count} elements";

    public static int Distinct(ISet<string> names) => names.Count;

    public static double Sum(IList<double[]> rows) => rows.Sum(row => row.Sum());

    public static string Ask(ILoadOptions options) => $"{options.OnFound(true, out var sides)} {sides}";

    public static void Fail() => throw new HostError();
}
