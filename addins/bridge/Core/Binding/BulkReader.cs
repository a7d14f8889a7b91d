using System.Collections;
using System.Linq.Expressions;

namespace Plumbline;

/// <summary>Reads numbers from every item of a collection with compiled code, which is many times faster than a script's loop.</summary>
internal sealed class BulkReader(Deadline deadline)
{
    private readonly Dictionary<(Type, string), Action<object, double[], int>> compiled = [];

    /// <summary>One number for each path, such as <c>Location.X</c>, item after item.</summary>
    public double[] Pluck(IEnumerable items, string[] paths)
    {
        if (paths.Length == 0) throw new Misuse("Give at least one path to pluck.");
        var numbers = new double[paths.Length * Math.Max(1, (items as ICollection)?.Count ?? 1024)];
        var count = 0;
        (Type? Type, Action<object, double[], int>? Read) last = default;
        foreach (var item in items)
        {
            var type = item?.GetType() ?? throw new Misuse($"Item {count} is null.");
            if (type != last.Type) last = (type, Reader(type, paths));
            if (count * paths.Length == numbers.Length) Array.Resize(ref numbers, numbers.Length * 2);
            if (count % 1024 == 0) deadline.Check();
            last.Read!(item, numbers, count++ * paths.Length);
        }
        Array.Resize(ref numbers, count * paths.Length);
        return numbers;
    }

    private Action<object, double[], int> Reader(Type type, string[] paths)
    {
        var key = (type, string.Join(",", paths));
        return compiled.TryGetValue(key, out var known) ? known : compiled[key] = Compile(type, paths);
    }

    private static Action<object, double[], int> Compile(Type type, string[] paths)
    {
        var (item, numbers, offset) = (Expression.Parameter(typeof(object)), Expression.Parameter(typeof(double[])), Expression.Parameter(typeof(int)));
        var steps = new List<Expression>();
        // Paths that begin alike share what they read, since each getter of the program may allocate.
        var read = new Dictionary<string, ParameterExpression>();
        Expression Follow(string path)
        {
            if (read.TryGetValue(path, out var known)) return known;
            var dot = path.LastIndexOf('.');
            var value = path == "" ? Expression.Convert(item, type) : Member(Follow(path.Remove(Math.Max(dot, 0))), path.Substring(dot + 1));
            steps.Add(Expression.Assign(read[path] = Expression.Variable(value.Type), value));
            return read[path];
        }
        for (var at = 0; at < paths.Length; at++)
        {
            var number = AsDouble(Follow(paths[at]), paths[at]);
            steps.Add(Expression.Assign(Expression.ArrayAccess(numbers, Expression.Add(offset, Expression.Constant(at))), number));
        }
        return Expression.Lambda<Action<object, double[], int>>(Expression.Block(read.Values, steps), item, numbers, offset).Compile();
    }

    private static Expression Member(Expression owner, string name)
    {
        var members = Members.Of(owner.Type);
        if (members.Getter(name) is { Static: false } getter) return Expression.Call(owner, (MethodInfo)getter.Method);
        return Expression.Field(owner, members.Field(name) ?? throw new Misuse($"{owner.Type.Name} has no member {name} that can be read."));
    }

    private static Expression AsDouble(Expression value, string path)
    {
        if (!Values.IsNumeric(value.Type)) throw new Misuse($"{path} is a {value.Type.Name}, not a number.");
        var number = Expression.Convert(value, typeof(double));
        Func<double, double> exact = whole => Math.Abs(whole) <= Values.MaxSafe ? whole : throw new Misuse($"{path} is beyond 2^53 and would be rounded.");
        return value.Type == typeof(long) || value.Type == typeof(ulong) ? Expression.Invoke(Expression.Constant(exact), number) : number;
    }
}
