namespace Sidestep
{
    /// <summary>Someone whom agents can chase and throw at.</summary>
    public sealed class SidestepPlayer : SidestepBody
    {
        internal override Id AddTo(SidestepLevel level) => level.World.AddPlayer(Observe());
    }
}
